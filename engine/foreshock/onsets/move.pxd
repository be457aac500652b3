cimport cython

from foreshock.onsets.lags cimport Lags, divergence
from foreshock.onsets.runs cimport Runs
from foreshock.onsets.trials cimport Trials
from foreshock.vectors cimport Ints, Longs

cdef double WARNING_BAR, KEEPS_TIME


@cython.final
@cython.no_gc
cdef class Move:
    cdef long long by_ms, direction, serial
    cdef bint is_rhythm, applies
    cdef int lone
    cdef Longs times
    cdef Ints on_beat
    cdef Lags moved, missed

    cdef int begin(self, Trials trials) except -1
    cdef void add(self, Py_ssize_t trial, long long lag, long long view_ms) noexcept
    cdef void close(self) noexcept

    @cython.locals(moved=double, missed=double, beats=int, tried=int)
    cdef double share(self, int first, int last, double real) noexcept

    @cython.locals(
        trial=Py_ssize_t, runs=Runs, beats=int, inside=int, keeps_time=bint,
        time=cython.longlong, gap=cython.longlong,
    )
    cdef int _place(self, Trials trials) except -1
