cimport cython


@cython.locals(numbers=list, homes=list, places=list, place=list, i=Py_ssize_t)
cpdef dict split(events, partitions, pool)

@cython.locals(known=dict, numbers=list)
cpdef tuple numbered(list column)

@cython.locals(i=Py_ssize_t)
cdef list _pick(list column, list indexes)
