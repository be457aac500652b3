cimport cython

from foreshock.links.lags cimport Lags
from foreshock.links.lines cimport Lines
from foreshock.links.meetings cimport Meeting, Reader
from foreshock.vectors cimport Longs

cdef Py_ssize_t DEPTH, DEPTH_TIMES_TYPES

cpdef list pairs_among(types, set touching)
cpdef Py_ssize_t depth_of(Lines lines) except -1

@cython.locals(pair=tuple)
cpdef int count_pairs(Lags lags, Lines lines, list pairs, dict packed, int sign) except -1


@cython.final
@cython.no_gc
cdef class Screen:
    cdef readonly double length_ms
    cdef readonly dict grains, meetings

    @cython.locals(pair=tuple)
    cpdef int read_key(self, Reader reader, Lines lines, list pairs) except -1

    cpdef int read_pool(self, Reader reader, dict packed, pairs) except -1
    cdef long long _closest_ms(self, Reader reader, tuple pair)
