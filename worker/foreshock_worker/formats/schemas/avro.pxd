cimport cython

cdef dict OPTIONS
cdef object BytesIO, Millis


@cython.final
cdef class AvroSchema:
    cdef object _schema, _named, _read
    cdef tuple _timestamps
    cdef double _largest_bytes

    cpdef object read(self, bytes payload, Py_ssize_t start)
    cdef object _next(self, object stream)
