cimport cython

from foreshock.block cimport Block
from foreshock.history.events cimport History

cdef long long QUIET_MS, RUN_DENSITY, APART
cdef double FLAPPING, OVERLAPPING
cdef Block _SHORT_BINS


@cython.locals(found=int, history=History, times=cython.p_longlong, types=cython.p_int,
               i=Py_ssize_t, tied=bint)
cpdef int meetings(list histories, long long span_ms, int enough) except -1


@cython.final
@cython.no_gc
cdef class Timeline:
    cdef readonly int kinds, keys, marks
    cdef readonly long long tick_ms, extent, reach, quiet, pause
    cdef long long now
    cdef Block key_start, base, event_stop, event_time
    cdef Block run_stop, run_start, run_end, run_key, run_rate
    cdef Block mark_stop, mark_place, mark_time, mark_kind, mark_key, mark_rate
    cdef Block tally, run_gap, present

    cpdef int runs(self, int kind) noexcept
    cpdef int events(self, int kind) noexcept
    cdef int marks_of(self, int kind) noexcept
    cpdef bint flaps(self, int kind) noexcept

    @cython.locals(times=cython.p_longlong, close=int, i=int)
    cpdef bint overlaps(self, int kind) noexcept

    @cython.locals(base=cython.p_int, earliest=cython.longlong, latest=cython.longlong,
                   whole_seconds=bint, history=History, times=cython.p_longlong, i=Py_ssize_t)
    cdef int _survey(self, list histories, long long step_ms) except -1

    @cython.locals(times=cython.p_longlong, types=cython.p_int, tally=cython.p_int, present=int,
                   i=Py_ssize_t, kind=int, gap=cython.longlong)
    cdef int _append(self, History history) except -1

    @cython.locals(event=int, run=int, mark=int, gap=cython.longlong, marked=cython.longlong)
    cdef void _add(self, int kind) noexcept

    @cython.locals(first=int, stop=int, rate=double, i=int)
    cdef int _set_rates(self, int kind) except -1


@cython.locals(stride=int, high=int, middle=int)
cdef int seek(Block times, int low, int stop, long long time) noexcept

@cython.locals(skipped=int)
cdef int bin_of(long long lag) noexcept

@cython.locals(leading=cython.longlong)
cdef long long bin_start(int index) noexcept

@cython.locals(table=Block, index=int, lag=cython.longlong)
cdef Block _short_bins()
