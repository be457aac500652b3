cimport cython

from foreshock.warnings.forecast cimport Forecast

cdef double STEP


@cython.final
@cython.no_gc
cdef class Blend:
    cdef public double bias, usual, here, here_alike
    cdef readonly list waiting
    cdef long long serial

    @cython.locals(log_odds=double)
    cdef double probability(self, Forecast forecast) noexcept

    cpdef int follow(self, Forecast forecast) except -1

    @cython.locals(forecast=Forecast, step=double)
    cdef int learn(self, long long now) except -1
