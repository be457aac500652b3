cimport cython

from foreshock.timestamps cimport floor_time
from foreshock_worker.formats.fields cimport Condition, Field, as_text, remember
from foreshock_worker.formats.sink cimport Sink
from foreshock_worker.formats.templates cimport Masks
from foreshock_worker.formats.times cimport TimeReader


cdef class Mapper:
    cdef readonly Field key, kafka_key, type, time, pool, each
    cdef readonly TimeReader times
    cdef Masks masks
    cdef tuple where, gauges, key_cases
    cdef object is_ignored, header
    cdef bint key_is_optional
    cdef Py_ssize_t width
    cdef dict known_names, known_types

    cpdef add(self, object document, object message, Sink sink)
    cpdef add_row(self, list row, Sink sink)
    cdef _add_object(self, object root, object message, Sink sink)
    @cython.locals(index=Py_ssize_t)
    cdef _add_all(self, list items, object root, object message, Sink sink)
    @cython.locals(condition=Condition)
    cdef add_item(self, object item, object root, object message, Sink sink)
    cdef _add_readings(self, object own_type, object item, object root, object message, Sink sink)
    @cython.locals(time_ms=cython.longlong)
    cdef _append(
        self, str name, long long resolution_ms, object item, object root, object message, Sink sink
    )
    @cython.locals(time_ms=cython.longlong)
    cdef long long _time_ms(self, object item, object root, object message, Sink sink) except? -1
    @cython.locals(condition=Condition, field=Field)
    cdef str _key(self, object item, object root, object message, Sink sink)
    cdef str _pool(self, Field field, object item, object root, object message)
    cdef str _name(self, object value, str role)
    cdef str _own_type(self, object value, Sink sink)
    cdef str type_name(self, object value)


cdef class TimeSurvey(Mapper):
    cdef add_item(self, object item, object root, object message, Sink sink)


cdef _need_object(object value)
cdef str _written(object value)
