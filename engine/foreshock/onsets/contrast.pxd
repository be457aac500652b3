cimport cython

from foreshock.onsets.lags cimport Lags, bin_of, divergence, edge_of
from foreshock.onsets.runs cimport Runs
from foreshock.onsets.timeline cimport Timeline
from foreshock.onsets.trials cimport Trials

cdef long long VOID, NONE, BY_RHYTHM
cdef int STRETCH_BINS, STRETCH_LIFT
cdef tuple MOVES_MS


@cython.final
@cython.no_gc
cdef class Contrast:
    cdef Trials trials
    cdef bint ahead, is_moved
    cdef long long quiet_ms, lead_ms, now
    cdef int bins, first, last
    cdef Lags lags
    cdef list moved
    cdef double rate

    @cython.locals(
        trials=Trials, lags=Lags, trial=Py_ssize_t, nearest=bint, partner=cython.longlong,
        time=cython.longlong, lag=cython.longlong, met=cython.longlong,
    )
    cdef int count(self, long long now) except -1

    @cython.locals(move=Py_ssize_t)
    cdef bint stands_out(self, int least_hits, double bar) except -1

    @cython.locals(runs=Runs, run=Py_ssize_t, own=cython.longlong)
    cdef long long lag(self, Py_ssize_t trial, long long time) noexcept

    @cython.locals(runs=Runs, place=Timeline)
    cdef long long view(self, Py_ssize_t trial, long long time) noexcept

    @cython.locals(width=double, chance=double, lags=Lags)
    cdef double chance(self, int first, int last) noexcept

    @cython.locals(lags=Lags, distinct=int, share=double, chance=double)
    cdef double evidence(self, int first, int last, int least_hits) noexcept

    @cython.locals(
        lags=Lags, first=int, least=cython.longlong, most=cython.longlong, room=cython.longlong
    )
    cdef tuple bounds(self)

    @cython.locals(best=double, found=double, first=int, last=int)
    cdef double _choose(self, int least_hits) noexcept

    @cython.locals(bin=int)
    cdef void _stretch(self) noexcept

    cdef bint _is_unusual(self, int first, int last, int bin) noexcept

    @cython.locals(
        trials=Trials, runs=Runs, latest=Runs, onsets=Py_ssize_t, total=double, rate=double,
        since=cython.longlong, until=cython.longlong, start=cython.longlong,
    )
    cdef void _measure_rate(self) noexcept

    @cython.locals(trials=Trials, trial=Py_ssize_t, time=cython.longlong, lag=cython.longlong)
    cdef void _count_moved(self, Lags lags, long long move_ms) noexcept
