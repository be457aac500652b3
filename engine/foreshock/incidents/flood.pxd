cimport cython

from foreshock.onsets.agenda cimport Pending
from foreshock.onsets.runs cimport Runs

cdef Py_ssize_t MOST_ALARMS, MOST_LETTERS, EACH_PUBLISHED


@cython.final
@cython.no_gc
cdef class Member:
    cdef readonly object key
    cdef readonly Runs runs
    cdef readonly long long time
    cdef public long long count
    cdef readonly int after
    cdef readonly bint continued


@cython.final
@cython.no_gc
cdef class Flood(Pending):
    cdef readonly object pool
    cdef readonly list members
    cdef readonly long long events, first_ms
    cdef public long long last_ms
    cdef int letters
    cdef public bint is_changed
    cdef public Flood overflow

    cpdef bint is_full(self) noexcept

    @cython.locals(root=Member)
    cpdef id(self)

    @cython.locals(size=Py_ssize_t)
    cpdef bint add(self, Member member) except -1

    cdef bint count(self, long long time, long long events) noexcept

    @cython.locals(member=Member, alarms=list)
    cpdef record(self)

    cdef str _sentence(self, list alarms)
