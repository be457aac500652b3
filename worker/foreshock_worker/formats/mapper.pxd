cimport cython

from foreshock.timestamps cimport floor_time
from foreshock_worker.formats.fields cimport Condition, Field, as_text
from foreshock_worker.formats.times cimport TimeReader


@cython.final
cdef class Mapper:
    cdef readonly Field key, type, time, pool, each
    cdef readonly TimeReader times
    cdef tuple where, gauges
    cdef object is_ignored
    cdef bint of_cells
    cdef dict known_names, known_types
    cdef public bint key_is_optional
    cdef public object on_fault
    cdef public list survey
    cdef readonly list keys, types, times_ms, pools, sample
    cdef long long latest_ms
    cdef public Py_ssize_t filtered, ignored, keyless, sample_size

    cpdef add(self, object document, object message)
    cdef _add_object(self, object root, object message)
    @cython.locals(index=Py_ssize_t)
    cdef _add_all(self, list items, object root, object message)
    @cython.locals(condition=Condition)
    cpdef add_item(self, object item, object root, object message)
    @cython.locals(time_ms=cython.longlong)
    cdef _append(self, str name, long long resolution_ms, object item, object root, object message)
    @cython.locals(time_ms=cython.longlong)
    cdef long long _time_ms(self, object item, object root, object message) except *
    cdef str _key(self, object item, object root, object message)
    cdef str _pool(self, Field field, object item, object root, object message)
    cdef str _name(self, object value, str role)
    cpdef str type_name(self, object value)


cdef _need_object(object value)
cdef str _written(object value)
cdef _remember(dict known, str written, str name)
