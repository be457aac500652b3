cimport cython

from foreshock.block cimport Block


@cython.final
@cython.no_gc
cdef class Bookmark:
    cdef Py_ssize_t index, oldest, records_start, size
    cdef Block values


@cython.final
@cython.no_gc
cdef class Window:
    cdef Block links, heads, tails, present, places, active, fresh, singles, records, starts
    cdef readonly Block spare_links
    cdef Py_ssize_t oldest, present_size, active_size, fresh_size, records_size

    @cython.locals(place=Py_ssize_t, block=Block)
    cdef int reset(self, Block links, Py_ssize_t kinds, Py_ssize_t oldest) except -1

    @cython.locals(known=bint)
    cdef bint enter(self, Py_ssize_t event, int kind) noexcept

    @cython.locals(active=cython.p_int, place=Py_ssize_t)
    cdef void activate(self, int kind, int single) noexcept

    @cython.locals(moved=int, active=cython.p_int, place=Py_ssize_t)
    cdef void expire(self, int kind) noexcept

    @cython.locals(start=Py_ssize_t, place=Py_ssize_t)
    cdef Py_ssize_t record(self, Py_ssize_t node, int length) except -1

    @cython.locals(mark=Bookmark, place=Py_ssize_t, kind=int)
    cdef Bookmark bookmark(self, Py_ssize_t index)

    @cython.locals(
        records=cython.p_int, start=Py_ssize_t, stop=Py_ssize_t, place=Py_ssize_t, newest=int
    )
    cdef int save_records(self, Bookmark mark) except -1

    @cython.locals(
        values=cython.p_int, start=Py_ssize_t, target=Py_ssize_t, place=Py_ssize_t, length=int
    )
    cdef int resume(self, Bookmark mark) except -1
