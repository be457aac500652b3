cimport cython

from foreshock_worker.decoding.mapper cimport Mapper

cdef Py_ssize_t LINES_PER_STEP


@cython.locals(width=Py_ssize_t, above=Py_ssize_t, done=Py_ssize_t, row=list)
cpdef read_rows(object rows, object header, Mapper mapper, object faults, object shown)

@cython.locals(number=Py_ssize_t, line=str)
cpdef read_json_lines(object lines, object parse, Mapper mapper, object faults, object shown)


@cython.final
cdef class Baskets:
    cdef Py_ssize_t bare
    cdef Mapper mapper
    cdef dict names, types
    cdef str mark

    @cython.locals(lines=list, index=Py_ssize_t, line=str)
    cpdef read(self, str text, Mapper mapper, object faults)
    @cython.locals(mapper=Mapper, mark=str, items=str, name=str, time_ms=object)
    cdef _add(self, str line)
    cdef str _type(self, str item)
