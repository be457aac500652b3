cimport cython

from foreshock.onsets.runs cimport Runs
from foreshock.onsets.timeline cimport Timeline
from foreshock.vectors cimport Doubles
from foreshock.warnings.precursor cimport Precursor, likeness

cdef double FADING
cdef Py_ssize_t RECENT, BIAS, USUAL, HERE, HERE_ALIKE, LAST, ESTIMATES


@cython.final
@cython.no_gc
cdef class Forecast:
    cdef public Timeline target, origin
    cdef public Runs effect, sign
    cdef public Precursor precursor
    cdef readonly long long at, until
    cdef public double probability
    cdef readonly Doubles estimates
    cdef readonly int own_hits, own_trials

    @cython.locals(
        sign=Runs, usual=double, hits=double, trials=double, like_hits=double, like_trials=double,
        weight=double, like=double, now=Py_ssize_t, run=Py_ssize_t, outcome=int,
        estimates=cython.p_double,
    )
    cdef int estimate(self, long long company, Runs effect, long long quiet_ms) except -1

    @cython.locals(until=cython.longlong, run=Py_ssize_t)
    cdef int _outcome(self, long long time, Runs effect, long long quiet_ms) noexcept


cdef double log_odds(double probability) noexcept
