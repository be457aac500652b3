from foreshock.vectors cimport Vector


cdef struct Node:
    int parent, type_id, count, announced, next_touched, first_slot
    unsigned char length, state, is_frequent, is_touched

ctypedef Node* NodePointer


cdef class NodeRows(Vector):
    cdef Node* at

    cdef Py_ssize_t _width(self) noexcept
    cdef char* _address(self, Py_ssize_t index) noexcept
    cdef void _point(self, void* start) noexcept
