cimport cython
from libc.math cimport log, sqrt

from foreshock.block cimport Block
from foreshock.significance.lags cimport AHEAD, MIRROR, REWOUND, Lags
from foreshock.significance.timeline cimport Timeline, bin_of, bin_start, seek

cdef int STRETCH, NEARBY, LONGEST_INCIDENT, HITS_PER_CUT, MOST_CUTS, CLOCKWORK_ROUNDS
cdef double STRAYS, REVERSALS, STEADINESS, BUSY, ENRICHED, STANDING_OUT


@cython.final
@cython.no_gc
cdef class Contrast:
    cdef Timeline timeline
    cdef Lags lags
    cdef int width, first, stop
    cdef Block totals, chances, filled, votes

    @cython.locals(first=int, stop=int, shortest=cython.longlong, longest=cython.longlong, hits=int,
                   chance=double, share=double, order=double, isolated=bint,
                   rate=double)
    cpdef object link(self, int cause, int effect, bint latest, bint wary)

    @cython.locals(lags=Lags, totals=cython.p_int, i=int, filled=int, side=int)
    cdef int _total_up(self) except -1

    @cython.locals(best=double, i=int, j=int, first=int, stop=int, score=double)
    cdef int _find_window(self, int filled, double lift) except -1

    @cython.locals(hits=int, reverse=int, lead=double, score=double)
    cdef double _score(self, int first, int stop, double best) except -1

    @cython.locals(hits=int, chance=double, bins=int)
    cdef bint _isolated(self, int first, int stop) noexcept

    @cython.locals(met=int)
    cdef bint _quiet(self, int stop, int hits, double chance) noexcept

    @cython.locals(hits=double, end=cython.longlong)
    cdef double _steadiness(self, int first, int stop, double share) except -1

    @cython.locals(lags=Lags, votes=cython.p_int, starts=cython.p_longlong, i=int,
                   stretch_end=cython.longlong)
    cdef int _vote(self, long long shortest, long long longest) except -1

    @cython.locals(votes=cython.p_int, side=int)
    cdef void _close_stretch(self) noexcept

    @cython.locals(line=Timeline, lags=Lags, starts=cython.p_longlong, ends=cython.p_longlong,
                   run=int, stop=int, found=int, counted_until=cython.longlong, i=int,
                   time=cython.longlong, limit=cython.longlong)
    cdef int _incidents(self, int cause, long long shortest, long long longest) except -1

    @cython.locals(lags=Lags, found=list, i=int, shortest=cython.longlong, longest=cython.longlong,
                   filled=int)
    cpdef object shape(self, link)

    @cython.locals(_=int, filled=int, shortest=cython.longlong, longest=cython.longlong)
    cdef int _measure(self, int cause, int effect, bint latest, bint wary) except -1

    @cython.locals(rival=double)
    cdef double _surplus(self, int first, int stop, double lift) noexcept

    cdef int _count(self, int side, int first, int stop) noexcept
    cdef int _reverse(self, int first, int stop) noexcept
    cdef double _chance(self, int first, int stop) noexcept


cpdef double excess(double count, double chance) except? -1

@cython.locals(half=double)
cdef double _imbalance(int won, int lost) except? -1

cdef bint _within(double count, double chance) noexcept
