cimport cython

from foreshock_worker.formats.mapper cimport Mapper
from foreshock_worker.formats.protocol cimport Format
from foreshock_worker.formats.sink cimport Sink


@cython.final
cdef class Decoder:
    cdef readonly object shape
    cdef Format format
    cdef Mapper mapper
    cdef bint typed_by_header

    @cython.locals(sink=Sink, size=Py_ssize_t, filtered=Py_ssize_t, ignored=Py_ssize_t)
    cpdef decode_batch(
        self, list messages, object events, long long latest_ms, Py_ssize_t sample_size=*
    )
    cdef object _document(self, object message)
    cdef bint _has_type_header(self, object message) except -1
    cdef object _optional_object(self, object payload, object message)
