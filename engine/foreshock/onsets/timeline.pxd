cimport cython

from foreshock.onsets.runs cimport Runs

cdef long long NEVER



@cython.no_gc
cdef class Population:
    cdef public long long credit
    cdef public int common
    cdef public long long tested, ordered
    cdef public object blend
    cdef public dict waits


@cython.final
@cython.no_gc
cdef class Timeline(Population):
    cdef readonly object key, pool
    cdef readonly dict runs
    cdef readonly list active
    cdef public long long number, newest, arrived_ms, listed_ms
    cdef public list pending

    @cython.locals(runs=Runs)
    cpdef Runs add_type(self, name, int bit)

    @cython.locals(runs=Runs, bits=cython.longlong, kept=Py_ssize_t)
    cdef long long company(self, long long time, long long quiet_ms)
