cimport cython

cdef object from_iso


@cython.final
cdef class TimeReader:
    cdef str format
    cdef public str day_order
    cdef object zone
    cdef bint in_excel_days
    cdef bint usual
    cdef long long unit_ns

    @cython.locals(time_ms=cython.longlong)
    cpdef long long read(self, object value) except *
    @cython.locals(text=str)
    cdef long long _read(self, object value) except *
    cdef long long _other(self, object value) except *
    @cython.locals(days=cython.longlong, seconds=cython.longlong, micros=cython.longlong)
    cdef long long _of_moment(self, object moment) except *
    @cython.locals(unit_ns=cython.longlong)
    cdef long long _of_whole(self, long long number) except *


cdef bint _looks_iso(str text) except -1
cdef long long _unit_by_size_ns(long long number) noexcept
