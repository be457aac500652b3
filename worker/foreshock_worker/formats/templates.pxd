cimport cython

from foreshock_worker.formats.spelling cimport as_it_looks

cdef Py_ssize_t LONGEST_LINE, LONGEST_TEMPLATE
cdef frozenset DAYS_AND_MONTHS, TELLING, AFTER_USER


@cython.final
cdef class Masks:
    cdef tuple patterns

    @cython.locals(line=str)
    cpdef object apply(self, object value)


@cython.locals(
    pieces=list, copied_to=Py_ssize_t, at=Py_ssize_t, start=Py_ssize_t, end=Py_ssize_t,
    previous_start=Py_ssize_t, previous_end=Py_ssize_t,
)
cpdef str template_of(str line)

cdef bint _is_separator(Py_UCS4 letter) noexcept

cdef bint _only_joins(str line, Py_ssize_t start, Py_ssize_t end) noexcept

cdef Py_ssize_t _past_its_tail(str line, Py_ssize_t start, Py_ssize_t end) except -1

@cython.locals(is_value=bint, may_follow_user=bint, may_follow_for=bint)
cdef bint _changes(
    str line, Py_ssize_t start, Py_ssize_t end, Py_ssize_t previous_start, Py_ssize_t previous_end
) except -1

@cython.locals(slashes=int, is_hex=bint, index=Py_ssize_t, letter=Py_UCS4)
cdef bint _looks_changing(str line, Py_ssize_t start, Py_ssize_t end) noexcept

cdef bint _is_in_address(str line, Py_ssize_t start, Py_ssize_t end) noexcept
cdef bint _may_be_code(str line, Py_ssize_t start, Py_ssize_t end) noexcept
