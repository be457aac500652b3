cimport cython


cdef class Sink:
    cdef readonly object events
    cdef readonly list keys, types, times_ms, pools, sample
    cdef readonly dict originals
    cdef public str part
    cdef bint wants_examples
    cdef readonly long long earliest_ms, latest_ms, first_ms, last_ms
    cdef readonly Py_ssize_t filtered, ignored, keyless, null, sample_room, place

    cdef append(self, str key, str name, long long time_ms, str pool)
    @cython.locals(last=Py_ssize_t)
    cdef sample_last(self, object fields)
    cpdef reject(self, object rejection)
