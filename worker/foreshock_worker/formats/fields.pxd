cimport cython


@cython.final
cdef class Path:
    cdef tuple heads
    cdef Path rest
    cdef Py_ssize_t index

    @cython.locals(rest=Path, members=dict, items=list)
    cdef object find(self, object node)


@cython.final
cdef class Part:
    cdef str name
    cdef str header
    cdef bint of_kafka
    cdef bint of_root
    cdef Path path

    cdef object find(self, object item, object root, object message)
    cdef object _from_kafka(self, object message)


@cython.final
cdef class Field:
    cdef readonly str expression
    cdef readonly tuple choices
    cdef Path likeliest

    @cython.locals(first=Part)
    cdef _note_likeliest(self)
    @cython.locals(parts=tuple, part=Part)
    cpdef object find(self, object item, object root, object message)


@cython.locals(text=str)
cdef bint _is_there(object value) noexcept

@cython.locals(index=Py_ssize_t, part=Part)
cdef object _with_the_rest(object first, tuple parts, object item, object root, object message)


@cython.final
cdef class Condition:
    cdef Field field
    cdef bint wanted
    cdef bint of_cells
    cdef set values

    cpdef bint holds(self, object item, object root, object message) except -1


cpdef str as_text(object value)
