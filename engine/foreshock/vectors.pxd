cimport cython

cdef Py_ssize_t _allocated


cdef class Vector:
    cdef readonly Py_ssize_t size
    cdef Py_ssize_t capacity

    cpdef Py_ssize_t nbytes(self) noexcept
    cpdef int resize(self, Py_ssize_t size) except -1
    cpdef int grow_to(self, Py_ssize_t size) except -1
    cpdef int shrink(self) except -1

    @cython.locals(size=Py_ssize_t)
    cpdef int zero(self) except -1

    cpdef int move(self, Py_ssize_t target, Py_ssize_t source, Py_ssize_t count) except -1
    cpdef bytes to_bytes(self)
    cpdef int load(self, bytes data) except -1

    @cython.locals(start=cython.p_void)
    cdef int _reallocate(self, Py_ssize_t capacity) except -1

    @cython.final
    cdef int _lengthen(self) except -1

    cdef void _free(self) noexcept
    cdef Py_ssize_t _checked(self, Py_ssize_t index) except -1
    cdef str _code(self)
    cdef Py_ssize_t _width(self) noexcept
    cdef char* _address(self, Py_ssize_t index) noexcept
    cdef void _point(self, void* start) noexcept


cdef class Ints(Vector):
    cdef int* at

    cpdef int append(self, int value) except -1

    cdef str _code(self)
    cdef Py_ssize_t _width(self) noexcept
    cdef char* _address(self, Py_ssize_t index) noexcept
    cdef void _point(self, void* start) noexcept


cdef class Longs(Vector):
    cdef long long* at

    cpdef int append(self, long long value) except -1

    @cython.locals(values=cython.p_longlong, middle=Py_ssize_t)
    cpdef Py_ssize_t search(self, long long value, Py_ssize_t low, Py_ssize_t high) noexcept

    cdef str _code(self)
    cdef Py_ssize_t _width(self) noexcept
    cdef char* _address(self, Py_ssize_t index) noexcept
    cdef void _point(self, void* start) noexcept


cdef class Doubles(Vector):
    cdef double* at

    cpdef int append(self, double value) except -1

    cdef str _code(self)
    cdef Py_ssize_t _width(self) noexcept
    cdef char* _address(self, Py_ssize_t index) noexcept
    cdef void _point(self, void* start) noexcept
