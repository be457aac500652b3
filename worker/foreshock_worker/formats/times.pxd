cimport cython

from foreshock.timestamps cimport is_time, unit_by_size_ns

cdef object from_iso


@cython.final
cdef class TimeReader:
    cdef str format, day
    cdef public str day_order
    cdef object zone
    cdef bint in_excel_days, usual
    cdef long long unit_ns, day_ms

    @cython.locals(time_ms=cython.longlong)
    cpdef long long read(self, object value) except *
    @cython.locals(number=cython.longlong, time_ms=cython.longlong)
    cdef long long read_in(self, str text, Py_ssize_t start, Py_ssize_t end) except *
    @cython.locals(text=str, number=cython.longlong)
    cdef long long _read(self, object value) except *
    @cython.locals(in_day_ms=cython.longlong, time_ms=cython.longlong)
    cdef long long _of_iso(self, str text) except *
    cdef long long _other(self, object value) except *
    @cython.locals(days=cython.longlong, seconds=cython.longlong, micros=cython.longlong)
    cdef long long _of_moment(self, object moment) except *
    @cython.locals(unit_ns=cython.longlong)
    cdef long long _of_whole(self, long long number) noexcept


cdef bint _looks_iso(str text) noexcept

@cython.locals(number=cython.longlong, index=Py_ssize_t, digit=cython.long)
cpdef long long digits(str text, Py_ssize_t start, Py_ssize_t end) noexcept

@cython.locals(
    end=Py_ssize_t, hour=cython.longlong, minute=cython.longlong, second=cython.longlong,
    millis=cython.longlong,
)
cdef long long _utc_time_of_day_ms(str text) noexcept
