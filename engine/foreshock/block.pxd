cimport cython


@cython.final
cdef class Block:
    cdef readonly bytearray store
    cdef Py_ssize_t capacity
    cdef int* ints
    cdef long long* longs
    cdef double* floats

    cdef int reserve(self, Py_ssize_t nbytes) except -1
    cdef int move(self, Py_ssize_t target, Py_ssize_t source, Py_ssize_t nbytes) except -1

    @cython.locals(size=Py_ssize_t, store=bytearray, start=cython.p_char)
    cdef int _grow(self, Py_ssize_t nbytes) except -1
