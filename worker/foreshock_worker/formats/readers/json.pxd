from foreshock_worker.formats.protocol cimport Format

cdef object fast_loads


cdef class Json(Format):
    cdef object framing

    cpdef object parse(self, object payload, object message)
    cpdef object opened(self, object document)
