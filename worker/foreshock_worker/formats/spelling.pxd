cimport cython


cpdef str as_it_looks(str text)

@cython.locals(after_space=bint, letter=Py_UCS4)
cdef bint _is_plain(str text) noexcept
