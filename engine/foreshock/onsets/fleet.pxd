cimport cython

from foreshock.onsets.pool cimport Pool
from foreshock.onsets.timeline cimport Timeline


@cython.final
@cython.no_gc
cdef class Fleet:
    cdef readonly object pool_setting, topology
    cdef readonly dict keys, pools

    @cython.locals(pool=Pool, timeline=Timeline)
    cpdef Timeline timeline(self, key, pool_name)

    @cython.locals(pool=Pool)
    cpdef Pool pool(self, name)

    cpdef Pool pool_of(self, Timeline timeline)
