cimport cython

from foreshock.onsets.timeline cimport Timeline

cdef long long NEVER


@cython.no_gc
cdef class Pending:
    cdef public long long ends_ms
    cdef public bint is_open


@cython.final
@cython.no_gc
cdef class Agenda:
    cdef list keys
    cdef readonly list ended
    cdef long long serial

    cpdef int add(self, Timeline timeline, Pending pending) except -1

    @cython.locals(heap=list, pending=Pending)
    cpdef int settle(self, Timeline timeline, long long time) except -1

    @cython.locals(timeline=Timeline)
    cpdef int advance(self, long long time) except -1

    cdef int _list(self, Timeline timeline, long long ends_ms) except -1
