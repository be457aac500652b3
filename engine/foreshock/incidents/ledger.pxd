cimport cython

from foreshock.incidents.flood cimport Flood, Member
from foreshock.onsets.agenda cimport Agenda
from foreshock.onsets.runs cimport Runs
from foreshock.onsets.timeline cimport Timeline


@cython.final
@cython.no_gc
cdef class Seat:
    cdef Flood flood
    cdef Py_ssize_t place
    cdef Member member
    cdef Seat older


@cython.final
@cython.no_gc
cdef class Ledger:
    cdef Agenda agenda
    cdef long long greatest_age_ms
    cdef public long long now
    cdef dict seats
    cdef readonly list changed
    cdef readonly Py_ssize_t open

    @cython.locals(seat=Seat)
    cdef Seat find(self, Runs runs, long long earliest, long long latest, long long time)

    cdef int repeat(self, Seat seat, long long time, long long ends_ms) except -1

    @cython.locals(flood=Flood, full=Flood, after=Py_ssize_t, is_root=bint, continued=bint)
    cdef bint admit(
        self, Timeline timeline, Runs runs, long long time, Seat cause, long long ends_ms
    ) except -1

    cpdef int enter(self, Timeline timeline, Flood flood) except -1

    @cython.locals(seat=Seat, newer=Seat)
    cpdef bint seat(self, Flood flood, Member member) except -1

    @cython.locals(member=Member, seat=Seat, newer=Seat)
    cpdef int close(self, Flood flood) except -1

    @cython.locals(newest=Seat, seat=Seat, found=list)
    cpdef list floods(self)

    @cython.locals(flood=Flood, records=list)
    cpdef list take(self)

    cdef int _link(self, Runs runs, Seat newer, Seat seat) except -1
    @cython.locals(was_past=bint)
    cdef int _prolong(self, Flood flood, long long ends_ms, bint is_news) except -1
    cdef int _note(self, Flood flood) except -1
