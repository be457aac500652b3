from foreshock_worker.formats.mapper cimport Mapper
from foreshock_worker.formats.sink cimport Sink


cdef class Format:
    cdef readonly object shape

    cpdef object parse(self, object payload, object message)
    cpdef read_payloads(self, object payloads, Mapper mapper, Sink sink)


cpdef read_documents(object documents, Mapper mapper, Sink sink)
cpdef read_rows(object rows, object header, Mapper mapper, Sink sink)
