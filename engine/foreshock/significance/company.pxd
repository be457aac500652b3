cimport cython

from foreshock.block cimport Block
from foreshock.significance.timeline cimport Timeline, seek

cdef int BITS


@cython.final
@cython.no_gc
cdef class Company:
    cdef Timeline timeline
    cdef list links
    cdef int causes
    cdef Block cursor, stop, wait, order, times

    @cython.locals(line=Timeline, shortest=cython.longlong, longest=cython.longlong, latest=bint,
                   cause=int, first=int, stop=int, effect=int, rows=dict, sums=Block, run=int,
                   start=cython.longlong, end=cython.longlong, hit=bint, until=cython.longlong,
                   row=int, near=int, ticks=cython.longlong, scene=int)
    cpdef list trials(self, int anchor)

    @cython.locals(line=Timeline, order=cython.p_int, times=cython.p_longlong, present=int,
                   tied=bint, cause=int, stop=int, run=int, time=cython.longlong, place=int,
                   scene=int)
    cdef int _scene(self, int anchor, long long start, long long until) noexcept


cdef tuple _unpack(int scene)
