cimport cython

from foreshock.episodes.trees.keyed cimport KeyTree
from foreshock.episodes.trees.nodes cimport Nodes
from foreshock.history.events cimport History

cdef Py_ssize_t RUN, ONE_IN, LEAST_SUPPORT


@cython.locals(trial=KeyTree)
cpdef int open_likely(KeyTree tree) except -1

@cython.locals(node=int)
cdef long long _work(Nodes nodes, int least) except -1

@cython.locals(sample=History, start=Py_ssize_t)
cdef History _sample(History history)

@cython.locals(same=list, node=int)
cdef int _open_like(Nodes nodes, Nodes other) except -1
