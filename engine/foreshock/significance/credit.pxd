cimport cython

from foreshock.block cimport Block
from foreshock.significance.timeline cimport Timeline, seek

cdef int FIRST_ROUNDS, REFIT_ROUNDS, NEAREST, BASE


@cython.final
@cython.no_gc
cdef class Credit:
    cdef Timeline timeline
    cdef int causes, steps, size, unclaimed
    cdef double fit
    cdef Block edges, first_step, sources, height, saved, share, exposure, rows, base_rate, claims

    @cython.locals(step=int, fit=double, worth=double)
    cpdef double drop(self, int cause, double price) except? -1

    @cython.locals(total=double, step=int)
    cpdef double credited(self, int cause) except? -1

    @cython.locals(line=Timeline, stops=Block, kind=int)
    cdef int _add_steps(self, int cause, object link) except -1

    @cython.locals(line=Timeline, claims=int, run=int, cause=int)
    cdef int _list_claims(self, int effect) except -1

    @cython.locals(sources=cython.p_int, latest=bint, times=Block, after=int, step=int, last=int,
                   oldest=int, place=int, lag=cython.longlong)
    cdef int _claim(self, int cause, long long time, int claims) except -1

    @cython.locals(latest=bint, stop=int, times=Block, edges=cython.p_longlong, ahead=int, last=int,
                   place=int, end=cython.longlong, step=int)
    cdef int _expose(self, int cause, int effect) except -1

    @cython.locals(height=cython.p_double, share=cython.p_double, exposure=cython.p_double, _=int,
                   step=int, row=int, weight=double, claim=int, fit=double)
    cdef double _refit(self, int rounds) except? -1

    @cython.locals(rate=double, claim=int)
    cdef double _rate(self, int row) noexcept
