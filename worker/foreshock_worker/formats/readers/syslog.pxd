cimport cython

from foreshock_worker.formats.protocol cimport Format
from foreshock_worker.formats.times cimport digits

cdef tuple SEVERITIES, FACILITIES
cdef str NIL


cdef class Syslog(Format):
    @cython.locals(line=str, entry=dict, at=Py_ssize_t)
    cpdef object parse(self, object payload, object message)


@cython.locals(at=Py_ssize_t, end=Py_ssize_t, priority=Py_ssize_t)
cdef Py_ssize_t _read_priority(str line, dict entry) except -1

@cython.locals(parts=list, rest=str, message=str, at=Py_ssize_t)
cdef _read_5424(str text, dict entry)

@cython.locals(end=Py_ssize_t, rest=str)
cdef _read_3164(str line, Py_ssize_t at, dict entry)

cdef Py_ssize_t _read_stamp(str line, Py_ssize_t at, dict entry) except -1
cdef bint _has_usual_stamp(str line, Py_ssize_t at) noexcept

@cython.locals(end=Py_ssize_t, tag_end=Py_ssize_t, bracket=Py_ssize_t)
cdef _read_tag(str text, dict entry)
