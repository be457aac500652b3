cimport cython

from foreshock.vectors cimport Ints, Longs

cdef double FIRST_EDGE_MS, BINS_TO_A_DOUBLING


@cython.final
@cython.no_gc
cdef class Lags:
    cdef int bins, trials, ties
    cdef Ints seen, distinct, censored
    cdef Longs least, most

    @cython.locals(bin=int)
    cdef void clear(self) noexcept

    @cython.locals(bin=int)
    cdef void add(self, long long lag, bint is_distinct) noexcept

    cdef void add_miss(self, long long view_ms, long long lead_ms) noexcept

    @cython.locals(bin=int)
    cdef void close(self) noexcept

    cdef int hits(self, int first, int last) noexcept
    cdef int distinct_hits(self, int first, int last) noexcept
    cdef int tried(self, int first, int last) noexcept
    cdef double share(self, int first, int last) noexcept


cpdef int bin_of(long long lag) noexcept
cpdef double edge_of(int bin) noexcept

@cython.locals(hits=double)
cpdef double divergence(double share, double chance) noexcept
