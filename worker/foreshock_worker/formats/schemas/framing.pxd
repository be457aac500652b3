cimport cython

from foreshock_worker.formats.fields cimport headers_of
from foreshock_worker.formats.protocol cimport Format


@cython.final
cdef class Framing:
    cdef str header, format
    cdef object registry
    cdef readonly bint has_registry
    cdef dict readers

    @cython.locals(end=Py_ssize_t, name=bytes)
    cpdef object parse(self, bytes payload, object message)


cdef class SchemaFormat(Format):
    cdef Framing framing
    cdef object read_bare

    cpdef object parse(self, object payload, object message)


cpdef object header_of(object message, str name)
