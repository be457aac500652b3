cimport cython

from foreshock.trees.keyed cimport KeyTree
from foreshock.trees.nodes cimport Nodes


@cython.no_gc
cdef class SerialTree(KeyTree):
    cdef int weight
    cdef long long earliest

    cdef long long reach(self, long long last) except? -1

    @cython.locals(
        nodes=Nodes, times=cython.p_longlong, types=cython.p_int,
        check=Py_ssize_t, i=Py_ssize_t, node=int,
    )
    cdef void walk(self, Py_ssize_t start, Py_ssize_t stop, int weight)

    @cython.locals(
        times=cython.p_longlong, types=cython.p_int, seen=cython.p_longlong, stack=cython.p_int,
        kinds=cython.p_int,
        stamp=cython.longlong, older=cython.longlong, front=int, kind=int, child=int, weight=int,
        bottom=Py_ssize_t, i=Py_ssize_t, place=Py_ssize_t,
    )
    @cython.final
    cdef int _look_back(
        self, int node, Py_ssize_t start, long long parent_older, Py_ssize_t top
    ) except -1
