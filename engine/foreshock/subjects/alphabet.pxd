cimport cython


@cython.final
@cython.no_gc
cdef class Alphabet:
    cdef public dict ids
    cdef public list names, free
    cdef public bint stale
    cdef Py_ssize_t sweep_at

    cpdef int add(self, name) except -2
    cpdef bint needs_sweep(self) except -1

    @cython.locals(names=list)
    cpdef tuple spell(self, str order, tuple episode)
