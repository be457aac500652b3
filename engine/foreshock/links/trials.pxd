cimport cython

from foreshock.links.evidence cimport binomial, contrast
from foreshock.links.lines cimport Lines
from foreshock.links.series cimport Series, seek
from foreshock.links.tally cimport Tally
from foreshock.vectors cimport Longs

cdef Py_ssize_t OWN, NEARER, MIRROR, SCHEDULES, KINDS, PERIODS, WIDTHS


cdef class Windowed(Tally):
    cdef object cause, effect, covered
    cdef readonly long long first_ms, last_ms, trials

    cpdef void add(self, Lines lines, int sign)
    cpdef double chance(self, double length_ms) except -1
    cdef Py_ssize_t _count(self, Series cause, Series effect, int sign) except -1


cdef class Hits(Windowed):
    cdef readonly Py_ssize_t keys
    cdef readonly object lags, times, misses

    cdef Py_ssize_t _count(self, Series cause, Series effect, int sign) except -1


cdef class Controls(Windowed):
    cdef Longs hits, tries

    cpdef double over_rates(self, double length_ms) except -1
    cdef double _over(self, Py_ssize_t kind) noexcept
    cdef Py_ssize_t _count(self, Series cause, Series effect, int sign) except -1

    @cython.locals(since=cython.longlong, until=cython.longlong, period=cython.longlong)
    cdef int _try_schedules(self, Longs trials, Series cause, Series effect, int sign) except -1

    cdef void _try(
        self, Py_ssize_t kind, Longs trials, Py_ssize_t low, Py_ssize_t high, Longs times,
        long long shift, int sign,
    ) noexcept


cdef class Gatherings(Tally):
    cdef object together
    cdef readonly Py_ssize_t keys
    cdef readonly object spreads

    cpdef void add(self, Lines lines, int sign)
