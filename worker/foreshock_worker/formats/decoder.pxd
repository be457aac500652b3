cimport cython

from foreshock_worker.formats.mapper cimport Mapper


@cython.final
cdef class Decoder:
    cdef str format
    cdef object parse
    cdef Mapper mapper
    cdef bint typed_by_header

    @cython.locals(mapper=Mapper, size=Py_ssize_t, filtered=Py_ssize_t, ignored=Py_ssize_t)
    cpdef decode_batch(self, list messages, object events, long long latest_ms)
    cdef object _parsed(self, object payload)
    cdef bint _has_type_header(self, object message) except -1
