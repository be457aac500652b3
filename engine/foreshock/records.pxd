cimport cython


@cython.final
@cython.no_gc
cdef class Records:
    cdef object key, pool, since, until

    @cython.locals(record=dict)
    cdef dict episode(self, change, order, tuple names, support, keys)

    @cython.locals(record=dict)
    cdef dict _start(self, change, kind, order, tuple sides, keys)


cpdef dict stamped(dict record, announced_at, reason)
