cimport cython

from foreshock.block cimport Block
from foreshock.significance.clocks cimport FREE, LOCKED, SCHEDULED, Clocks
from foreshock.significance.timeline cimport Timeline, bin_of, bin_start, seek

cdef int AHEAD, MIRROR, REWOUND, LAGS_PER_RUN, LAGS_PER_PAIR, NEAREST


@cython.final
@cython.no_gc
cdef class Lags:
    cdef Timeline timeline
    cdef Clocks clocks
    cdef int bins, size, ties, clocked, cause, effect, allowance
    cdef bint latest, wary
    cdef Block lag, run, side, chance, covering, hit_times
    cdef dict relations

    @cython.locals(line=Timeline, index=int, source=int, sources=int, run=int, runs=int, key=int,
                   start=cython.longlong, stop=cython.longlong, source_stop=int, run_stop=int,
                   rate=double)
    cdef int collect(self, int cause, int effect, bint latest, bint wary) except -1

    @cython.locals(line=Timeline, known=int, times=cython.p_longlong, i=int, key=int, hits=int,
                   previous=int, run=int, lag=cython.longlong, relation=int)
    cdef bint find_clockwork(self, long long shortest, long long longest) except -1

    @cython.locals(line=Timeline, times=Block, stop=int, first=int, after=int, twin=int,
                   gap=cython.longlong, past=cython.longlong, whole=cython.longlong)
    cdef long long _rewound_within(self, int source, long long time) noexcept

    @cython.locals(line=Timeline, runs=int, first=int, stop=int)
    cdef bint _heartbeat(self, int kind, int key) except -1

    cdef void _add(self, long long lag, int run, int side)

    @cython.locals(line=Timeline, relation=int, kept=int, rate=double, taken=int)
    cdef int _on_key(self, int source, int source_stop, int run, int run_stop) except -1

    @cython.locals(starts=Block, ends=Block, credit=cython.longlong, taken=int, source=int,
                   ended=int, run=int, time=cython.longlong, later=int)
    cdef int _by_starts(self, int first, int stop, int first_run, int run_stop) except -1

    @cython.locals(line=Timeline, times=Block, events=int, first=int, stop=int, event=int, run=int,
                   time=cython.longlong, later=int, gap=cython.longlong)
    cdef int _by_latest(self, int source, int source_stop, int first_run, int run_stop,
                        double rate) except -1

    @cython.locals(step=int, lag=cython.longlong)
    cdef void _list(self, Block times, int place, int stop, long long time, int run, int side)

    @cython.locals(index=int)
    cdef void _expose(self, long long longest, double rate) noexcept
