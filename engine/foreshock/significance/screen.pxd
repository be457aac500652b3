cimport cython
from libc.math cimport sqrt

from foreshock.block cimport Block
from foreshock.significance.timeline cimport Timeline, bin_of, bin_start

cdef int STEPS_PER_MARK, SHARED_STEPS, FEWEST_STEPS, MOST_STEPS, FURTHEST, COARSE
cdef double COMPANY, EXCESS, LEAN, CLEAR


@cython.final
@cython.no_gc
cdef class Screen:
    cdef Timeline timeline
    cdef int fewest, bins, width, rows, met, steps
    cdef Block counts, row_of, row_kind, row_rate, key_rate, key_rows, companions, starts
    cdef readonly dict leads
    cdef readonly int tried

    cpdef int crowd(self, int kind) noexcept

    @cython.locals(line=Timeline, i=int, share=int)
    cdef int _run(self) except -1

    @cython.locals(taken=int, row=int)
    cdef int _screen(self, int kind) except -1

    @cython.locals(line=Timeline, places=cython.p_int, keys=cython.p_int, mark=int, stop=int,
                   allowance=int, total=int, key=int, credit=cython.longlong, taken=int, i=int,
                   row=int)
    cdef int _count_around(self, int kind) except -1

    @cython.locals(line=Timeline, times=cython.p_longlong, kinds=cython.p_int, kind=int,
                   reach=cython.longlong, room=int, side=int, marks=int, steps=int, other=int,
                   lag=cython.longlong, first=int)
    cdef int _walk(self, int place, int step) except -1

    @cython.locals(kind=int, row=int, cell=int)
    cdef int _row(self, int place) except -1

    @cython.locals(line=Timeline, other=int, before=int, after=int, rate=double, follows=double,
                   leads=double, total=int)
    cdef void _judge(self, int kind, int row, int taken)

    @cython.locals(total=int, cell=int)
    cdef int _sum(self, int first) noexcept

    @cython.locals(counts=cython.p_int, best=double, total=int, mirror_total=int, index=int,
                   here=int, there=int, start=cython.longlong, stop=cython.longlong)
    cdef double _lean(self, int side, int mirror, double rate) noexcept


cdef double _outweighs(int count, int mirror, double chance) noexcept
