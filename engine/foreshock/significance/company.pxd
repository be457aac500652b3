cimport cython

from foreshock.block cimport Block
from foreshock.significance.timeline cimport Timeline, seek

cdef int BITS


@cython.final
@cython.no_gc
cdef class Company:
    cdef Timeline timeline
    cdef list shapes
    cdef int causes
    cdef Block kinds, cursor, wait, order, times

    @cython.locals(line=Timeline, kind=int, shortest=cython.longlong, longest=cython.longlong,
                   latest=bint, cause=int, starts=Block, ends=Block, effects=Block, effect=int,
                   stop=int, rows=dict, sums=Block, trial=int, start=cython.longlong,
                   end=cython.longlong, hit=bint, until=cython.longlong, row=int, scene=int)
    cpdef list trials(self, int anchor)

    cdef Block _starts(self, int kind)
    cdef Block _ends(self, int kind)

    @cython.locals(line=Timeline)
    cdef int _stop(self, int kind) noexcept

    @cython.locals(order=cython.p_int, times=cython.p_longlong, present=int, tied=bint, cause=int,
                   kind=int, since=cython.longlong, stop=int, first=int, time=cython.longlong,
                   place=int, scene=int)
    cdef int _scene(self, int anchor, long long start, long long until) except -1

    cdef tuple _unpack(self, int scene)
