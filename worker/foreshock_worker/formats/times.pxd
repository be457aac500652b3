cimport cython

from foreshock.timestamps cimport is_time, unit_by_size_ns
from foreshock_worker.formats.spelling cimport as_it_looks

cdef object from_iso


cdef class TimeReader:
    cdef str format, order, day, minute
    cdef object zone, epoch, until_ms
    cdef bint usual
    cdef readonly bint has_supplied_year
    cdef long long unit_ns, day_ms, minute_ms, doubtful_from_ms, doubtful_until_ms
    cdef readonly list numbers
    cdef readonly object last_number
    cdef Py_ssize_t number_room

    @cython.locals(time_ms=cython.longlong)
    cpdef long long read(self, object value, object message) except? -1
    @cython.locals(number=cython.longlong, time_ms=cython.longlong)
    cdef long long read_in(self, str text, Py_ssize_t start, Py_ssize_t end) except? -1
    @cython.locals(text=str, number=cython.longlong)
    cdef long long _read(self, object value, object message) except? -1
    @cython.locals(in_day_ms=cython.longlong, time_ms=cython.longlong)
    cdef long long _of_iso(self, str text, object message) except? -1
    @cython.locals(second=cython.longlong)
    cdef long long _of_syslog_stamp(self, str text, object message) except? -1
    cdef long long _other(self, object value, object message) except? -1
    @cython.locals(days=cython.longlong, seconds=cython.longlong, micros=cython.longlong)
    cdef long long _of_moment(self, object moment) except? -1
    cdef long long _of_epoch(self, long long time_ms, object written, object message) except? -1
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
