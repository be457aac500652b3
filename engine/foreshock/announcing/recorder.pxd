cimport cython


@cython.final
@cython.no_gc
cdef class Recorder:
    cdef object key, pool, since, until

    cdef episode(self, change, order, tuple names, support, keys)


cpdef stamped(record, announced_at, reason)
