cimport cython

from foreshock.announcing.episodes cimport episode_changes
from foreshock.subjects.key cimport Key
from foreshock.subjects.registry cimport Registry
from foreshock.subjects.subject cimport Subject


@cython.final
cdef class Forest:
    cdef readonly object settings
    cdef readonly Registry registry
    cdef public object max_keys
    cdef object waiting, noted
    cdef bint report_episodes
    cdef list unreported_orders

    @cython.locals(subject=Subject, done=Py_ssize_t)
    cpdef list count(self, now_ms=*, most=*)

    cdef void _count(self, Subject subject)
    cdef void _count_key(self, Key key, pool)
    cdef void _announce_episodes(self, Subject subject, now_ms, list out)
    cdef bint _may_have_rules(self, Subject subject) except -1
    cdef void _review(self, Subject subject, now_ms, list out)
