cimport cython

from foreshock.announcing.recorder cimport Recorder, far_apart
from foreshock.episodes.trees.state cimport TreeState
from foreshock.episodes.trees.tree cimport Tree
from foreshock.history.alphabet cimport Alphabet
from foreshock.history.subject cimport Subject


@cython.final
cdef class Announcer:
    cdef Subject subject
    cdef dict live
    cdef Recorder recorder
    cdef object now_ms
    cdef list changes

    @cython.locals(listed=dict, episode=tuple, each=tuple)
    cdef int compare_all(self, Tree tree) except -1

    @cython.locals(node=int, names=tuple)
    cdef int compare(self, Tree tree, list news) except -1

    cdef int retire_all_but(self, tuple orders) except -1

    @cython.locals(support=int, announced=int)
    cdef int _announce(self, Tree tree, tuple names, int node) except -1

    cdef int _retire(self, tuple episode, reason) except -1
    cdef int _tell(self, record, at_ms) except -1


@cython.locals(tree=Tree, news=list, renumbered=bint)
cpdef int announce_episodes(Subject subject, TreeState state, now_ms, list changes) except -1

@cython.locals(recorder=Recorder, tree=Tree, listed=dict)
cpdef list list_episodes(Subject subject, TreeState state)

@cython.locals(alphabet=Alphabet)
cdef dict _by_name(Subject subject, Tree tree)

@cython.locals(keys=int)
cdef _record(Recorder recorder, change, Tree tree, tuple names, int node)
