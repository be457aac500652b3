cimport cython

from foreshock.links.evidence cimport binomial, contrast
from foreshock.links.series cimport Series, seek
from foreshock.links.trials cimport Windowed
from foreshock.vectors cimport Longs

cdef Py_ssize_t OWN, NEARER, MIRROR, SCHEDULES, MOVES, PERIODS, WIDTHS
cdef long long PARTS


cdef class Controls(Windowed):
    cdef Longs hits, tries

    cpdef double over_rates(self, double length_ms) except -1
    cdef double _share(self, Py_ssize_t move) noexcept
    cdef double _over(self, Py_ssize_t move) noexcept
    cdef Py_ssize_t _count(self, Series cause, Series effect, int sign) except -1

    @cython.locals(since=cython.longlong, until=cython.longlong, period=cython.longlong)
    cdef int _try_schedules(self, Longs trials, Series cause, Series effect, int sign) except -1

    cdef long long _hits(
        self, Longs trials, Py_ssize_t low, Py_ssize_t high, Series effect, long long shift
    ) noexcept

    cdef void _note(
        self, Py_ssize_t move, long long hits, long long tries, long long trials, int sign
    ) noexcept


cdef tuple _periods(Series cause, Series effect, long long length_ms)
