cimport cython

from foreshock.block cimport Block
from foreshock.significance.timeline cimport seek

cdef int FEWEST_TICKS, SAMPLE, INHERITED, DOUBT, FREE, SCHEDULED, LOCKED
cdef double REGULAR, NEAR_USUAL, NEAR_MULTIPLE, SHORTEST, SAME_GAP
cdef double SAME_PERIOD, PUNCTUAL, PROMPT


@cython.final
@cython.no_gc
cdef class Rhythm:
    cdef Block gaps, errors
    cdef long long period, jitter
    cdef bint unbroken

    @cython.locals(stride=int, size=int, i=int, place=int, usual=cython.longlong,
                   short_gap=cython.longlong)
    cdef bint is_clock(self, Block times, int first, int stop) except -1

    @cython.locals(near=int, i=int, error=cython.longlong)
    cdef int _near(self, long long period, int size, double share, bint skipping) except -1

    @cython.locals(gaps=cython.p_longlong, apart=int, i=int)
    cdef bint _repeats(self, int size) noexcept


@cython.final
@cython.no_gc
cdef class Clocks:
    cdef long long pause
    cdef Rhythm cause, effect
    cdef Block lags, moves

    @cython.locals(size=int, net=cython.longlong, travel=cython.longlong, i=int, place=int,
                   move=cython.longlong, drifts=bint, stride=int)
    cdef int relation(self, Block times, int cause, int causes, int effect, int effects) except -1

    @cython.locals(ticks=bint)
    cdef bint outpaces(self, Block times, int first, int stop) except -1

    cdef bint _inherited(self, long long move, int size) except -1

    @cython.locals(faster=Rhythm, jitter=cython.longlong, period=cython.longlong,
                   lag=cython.longlong)
    cdef bint _scheduled(self, int size) noexcept

    cdef bint _same_period(self) noexcept


@cython.locals(latest=int)
cdef long long _since(Block times, int first, int stop, int place) noexcept

@cython.locals(stride=int)
cdef int _stride(int gaps) noexcept

cdef int _sampled(int i, int stride) noexcept

@cython.locals(i=int, value=cython.longlong, place=int)
cdef long long _median(Block values, int size) noexcept
