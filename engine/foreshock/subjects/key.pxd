cimport cython

from foreshock.history cimport History
from foreshock.subjects.subject cimport Subject
from foreshock.trees.keyed cimport KeyTree


@cython.no_gc
cdef class Key(Subject):
    cdef readonly History history, counted
    cdef public long long newest, cut, since, until, arrived_ms
    cdef public bint overfull

    @cython.locals(horizon=cython.longlong, steps=cython.longlong)
    cdef int accept(self, long long time, int kind) except -1

    @cython.locals(history=History, queued=Py_ssize_t, first_kept=Py_ssize_t)
    cpdef void update(self)

    cpdef Py_ssize_t size(self) except -1
    cpdef tuple range(self)

    @cython.locals(
        history=History, debounce=cython.longlong, first=cython.longlong, time=cython.longlong,
        i=Py_ssize_t,
    )
    cdef int _admit(self) except -1

    @cython.locals(history=History, debounce=cython.longlong)
    cdef void _forget(self)

    @cython.locals(tree=KeyTree, i=Py_ssize_t, single=int)
    cdef int _add_drift(self) except -1

    @cython.locals(tree=KeyTree)
    cdef int _expect(self, long long first, long long last) except -1

    @cython.locals(tree=KeyTree)
    cdef int _take_back(self) except -1

    @cython.locals(tree=KeyTree)
    cdef int _count_again(self) except -1
