cimport cython

from foreshock.block cimport Block
from foreshock.significance.timeline cimport Timeline, seek

cdef int FEWEST_RUNS, SAMPLE, INHERITED, PROMPT, FREE, SCHEDULED, LOCKED
cdef double REGULAR, NEAR_USUAL, NEAR_MULTIPLE


@cython.final
@cython.no_gc
cdef class Clocks:
    cdef Timeline timeline
    cdef dict rhythms
    cdef Block sample, errors

    cdef int relation(self, int cause, int cause_stop, int effect, int effect_stop) except -1

    @cython.locals(starts=cython.p_longlong, size=int, i=int, run=int, usual=cython.longlong)
    cdef tuple _rhythm(self, int first, int stop)

    @cython.locals(near=int, i=int, error=cython.longlong)
    cdef tuple _fit(self, long long period, int size, bint skipping)

    @cython.locals(size=int, i=int, run=int, lag=cython.longlong)
    cdef tuple _lag_and_drift(self, int cause, int cause_stop, int effect, int effect_stop)

    @cython.locals(starts=Block, latest=int)
    cdef long long _since(self, int cause, int cause_stop, int run) noexcept


cdef int _spread(int first, int stop, long long i, int size) noexcept

@cython.locals(i=int, value=cython.longlong, place=int)
cdef long long _median(Block values, int size) noexcept
