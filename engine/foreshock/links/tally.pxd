from foreshock.links.lines cimport Lines


cdef class Tally:
    cdef readonly frozenset types

    cpdef void add(self, Lines lines, int sign)
