cimport cython

from foreshock.vectors cimport Longs

cdef long long LONGEST_PAUSE_MS
cdef double CLUSTERING, STEADY
cdef Py_ssize_t PERIOD_GAPS


@cython.final
@cython.no_gc
cdef class Series:
    cdef readonly Longs times, starts
    cdef readonly long long pause_ms, running_ms, known_ms
    cdef readonly double known_share
    cdef long long _period_ms, _covered_width, _covered

    cpdef void find_runs(self, double length_ms)
    cpdef long long covered(self, long long width)
    cpdef long long period_ms(self)
    cpdef Series while_known(self, Series other)
    cpdef bint is_same(self, Series other) except -1
    cdef Py_ssize_t _repeats(self, long long pause) except -1
    cdef int _join(self, long long pause) except -1


@cython.locals(whole=Series, part=Series)
cpdef Series merged(list parts, long long shortest_ms)

cpdef Py_ssize_t seek(Longs times, long long time, Py_ssize_t place) noexcept
cdef Longs _since(Longs times, long long first)
