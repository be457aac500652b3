cimport cython

cdef object Millis, Unset, MOST_VALUES


@cython.final
cdef class MessageType:
    cdef object from_string
    cdef str well_known
    cdef tuple members

    cpdef object parse(self, bytes payload)
    @cython.locals(fields=dict, member=Member)
    cdef object plain(self, object message, list room)


@cython.final
cdef class Member:
    cdef str name, attribute
    cdef bint is_map, is_list, has_presence
    cdef MessageType type
    cdef dict names

    cdef object plain(self, object value, list room)
    cdef object _item(self, object value, list room)
