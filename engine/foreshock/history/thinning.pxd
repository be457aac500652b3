cimport cython

from foreshock.history.events cimport History


@cython.locals(surplus=dict, gone=History, i=Py_ssize_t)
cpdef History oldest_of_most_numerous(History history, Py_ssize_t room)
