cimport cython

from foreshock.subjects.alphabet cimport Alphabet
from foreshock.trees.tree cimport Tree
from foreshock.trees.workspace cimport Workspace

cdef Py_ssize_t TIDY_EVERY


@cython.no_gc
cdef class Subject:
    cdef readonly object key, pool
    cdef readonly Alphabet alphabet
    cdef readonly Workspace work
    cdef public tuple trees, limits
    cdef public dict depths, episodes, rules
    cdef public Py_ssize_t forgotten
    cdef public bint uncounted, unreviewed
    cdef public double drift

    cpdef void update(self)
    cpdef Py_ssize_t size(self) except -1
    cpdef tuple range(self)
    cpdef bint is_empty(self) except -1

    @cython.locals(tree=Tree)
    cpdef int plant(self, tuple trees) except -1

    @cython.locals(tidy=bint, tree=Tree)
    cpdef int grow(self) except -1

    @cython.locals(tree=Tree)
    cpdef bint is_past_budget(self) except -1

    @cython.locals(total=Py_ssize_t, tree=Tree)
    cpdef Py_ssize_t nodes(self) except -1
