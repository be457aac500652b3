cimport cython

cdef object BytesIO, Millis, read_long, read_utf8


@cython.final
cdef class AvroSchema:
    cdef object _schema, _read_any
    cdef tuple _fields, _how
    cdef double _largest_bytes

    cpdef object read(self, bytes payload, Py_ssize_t start)
    @cython.locals(record=dict, is_union=bint, branches=tuple, index=Py_ssize_t)
    cdef object _next(self, object stream)
    cdef object _value(self, object stream, Branch branch)


@cython.final
cdef class Branch:
    cdef object schema
    cdef bint is_text, is_whole, is_null
    cdef long per_millisecond
