cimport cython

from foreshock.episodes.announcer cimport Announcer, announce_episodes, list_episodes
from foreshock.episodes.trees.guessing cimport open_likely
from foreshock.episodes.trees.keyed cimport KeyTree
from foreshock.episodes.trees.nodes cimport Nodes
from foreshock.episodes.trees.pooled cimport PoolTree
from foreshock.episodes.trees.state cimport TreeState, key_tree
from foreshock.episodes.trees.tree cimport Tree
from foreshock.episodes.trees.workspace cimport Workspace
from foreshock.history.editor cimport Edit
from foreshock.history.key cimport Key
from foreshock.history.pool cimport Pool
from foreshock.history.store cimport Store
from foreshock.history.subject cimport Subject

cdef Py_ssize_t TIDY_EVERY


@cython.final
cdef class EpisodeMiner:
    cdef Store store
    cdef readonly Workspace work
    cdef readonly tuple orders
    cdef tuple reported_orders
    cdef public bint may_lengthen

    @cython.locals(tree=KeyTree)
    cpdef before_edit(self, Key key, Pool pool, Edit edit)

    @cython.locals(tree=KeyTree)
    cpdef after_edit(self, Key key, Pool pool, Edit edit)

    cdef int settle_pool(self, Key key, Pool pool) except -1
    cpdef void count(self, Subject subject)

    @cython.locals(state=TreeState)
    cpdef int announce(self, Subject subject, now_ms, list changes) except -1

    @cython.locals(tree=Tree, depth=int)
    cpdef bint shorten(self, Subject subject) except -1

    cdef void _count_key(self, Key key, Pool pool)

    @cython.locals(tree=PoolTree, overflowed=bint)
    cdef bint _has_overflowed(self, Pool pool) except -1

    @cython.locals(tree=KeyTree)
    cdef int _plant_key(self, Key key, Pool pool) except -1

    @cython.locals(key=Key, tree=Tree)
    cdef int _plant_pool(self, Pool pool) except -1

    @cython.locals(trees=list, sums=Nodes)
    cdef int _set_trees(self, Key key, Pool pool) except -1

    @cython.locals(tree=Tree)
    cdef int _allow(self, Subject subject, Py_ssize_t more_events) except -1

    @cython.locals(state=TreeState, tree=Tree, is_due=bint, depth=int)
    cdef int _grow(self, Subject subject) except -1

    @cython.locals(state=TreeState, tree=Tree, longest=int)
    cdef int _note_depths(self, Subject subject, bint for_memory) except -1

    @cython.locals(tree=PoolTree)
    cdef int _note_keys_depths(self, Subject pool, bint for_memory) except -1


cpdef TreeState state_of(Subject subject)
cdef bint _has_trees(Subject subject) except -1
cdef int _turn_over(TreeState state, Edit edit) except -1
