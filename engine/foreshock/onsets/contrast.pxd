cimport cython

from foreshock.onsets.lags cimport Lags, bin_of, divergence
from foreshock.onsets.runs cimport Runs
from foreshock.onsets.timeline cimport Timeline
from foreshock.onsets.move cimport Move
from foreshock.onsets.trials cimport Trials

cdef long long VOID, NONE
cdef int MOST_STRAYS, LEAST_HITS
cdef double LIFT, STRETCH_BAR


@cython.final
@cython.no_gc
cdef class Contrast:
    cdef Trials trials
    cdef bint ahead, is_moved
    cdef long long quiet_ms, lead_ms, now
    cdef int bins, first, last
    cdef Lags lags
    cdef list moves
    cdef double rate

    @cython.locals(
        trials=Trials, lags=Lags, trial=Py_ssize_t, nearest=bint, partner=cython.longlong,
        time=cython.longlong, lag=cython.longlong, met=cython.longlong,
    )
    cdef int count(self, long long now) except -1

    @cython.locals(move=Move)
    cdef bint stands_out(self, double bar) except -1

    @cython.locals(runs=Runs, run=Py_ssize_t, own=cython.longlong)
    cdef long long lag(self, Py_ssize_t trial, long long time) noexcept

    @cython.locals(runs=Runs, place=Timeline)
    cdef long long view(self, Py_ssize_t trial, long long time) noexcept

    cdef double _width(self, int first, int last) noexcept
    cdef double by_rate(self, int first, int last) noexcept

    @cython.locals(chance=double, move=Move)
    cdef double chance(self, int first, int last) noexcept

    @cython.locals(lags=Lags, distinct=int, share=double, chance=double, expected=double)
    cdef double evidence(self, int first, int last) noexcept

    @cython.locals(
        lags=Lags, first=int, least=cython.longlong, most=cython.longlong, room=cython.longlong
    )
    cdef tuple bounds(self)

    @cython.locals(best=double, found=double, first=int, last=int)
    cdef double _choose(self) noexcept

    @cython.locals(bin=int)
    cdef void _stretch(self) noexcept

    @cython.locals(share=double, chance=double, evidence=double)
    cdef bint _is_unusual(self, int first, int last, int bin) noexcept

    @cython.locals(
        trials=Trials, runs=Runs, latest=Runs, strays=Py_ssize_t, total=double, rate=double,
        since=cython.longlong, until=cython.longlong,
    )
    cdef void _measure_rate(self) noexcept

    @cython.locals(trials=Trials, trial=Py_ssize_t, time=cython.longlong, lag=cython.longlong)
    cdef int _count_moved(self, Move move) except -1
