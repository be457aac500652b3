cimport cython

from foreshock.announcing.recorder cimport Recorder, stamped
from foreshock.subjects.subject cimport Subject
from foreshock.trees.tree cimport Tree, far_apart


@cython.final
cdef class Announcer:
    cdef Subject subject
    cdef Tree tree
    cdef dict live
    cdef Recorder records
    cdef object now_ms
    cdef list changes

    @cython.locals(listed=dict)
    cdef void compare_all(self)

    @cython.locals(tree=Tree, node=int, names=tuple)
    cdef void compare(self, list news)

    @cython.locals(support=int, told=int)
    cdef void _announce(self, tuple names, int node)

    cdef void _retire(self, tuple names)


@cython.locals(tree=Tree, news=list)
cpdef void episode_changes(Subject subject, now_ms, list changes)

@cython.locals(records=Recorder, tree=Tree, listed=dict)
cpdef list live_episodes(Subject subject)

cdef dict _listed(Subject subject, Tree tree, dict live)
cdef _record(Recorder records, change, Tree tree, tuple names, int node)
cdef _retired(Recorder records, order, dict live, tuple names, reason)
