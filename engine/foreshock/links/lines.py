# cython: infer_types=True, cdivision=True
"""A key's history, taken apart by type.

Types are numbers. `~type_id`, which is negative, stands for that type on the key's neighbours.
"""

from math import frexp, ldexp
from typing import NamedTuple

from foreshock.history.events import History
from foreshock.history.observed import extent
from foreshock.links.series import Series, seek
from foreshock.vectors import Ints, Longs

NOTHING = Series()
RECENT = 128


class Together(NamedTuple):
    """Types whose runs start within a time of one another: in this order, or in any."""

    types: tuple[int, ...]
    within_ms: int
    ordered: bool = False


Cause = int | Together


class Lines:
    """`known` says from when each type that has lost events is whole."""

    def __init__(self, history: History, known: dict[int, int] | None, shortest_ms: int) -> None:
        self.series: dict[int, Series] = {}
        self.first, self.last = extent(history.times, history.size)
        self._split(history)
        self._find_runs(known, shortest_ms)

    def with_more(self, series: dict[int, Series]) -> "Lines":
        wider = Lines(History(), None, 0)
        wider.series, wider.first, wider.last = self.series | series, self.first, self.last
        return wider

    def changes_from(self, old: "Lines") -> set[int]:
        """The types whose series differ."""
        types = self.series.keys() | old.series.keys()
        return {type_id for type_id in types if not self.of(type_id).is_same(old.of(type_id))}

    def of(self, type_id: int) -> Series:
        return self.series.get(type_id, NOTHING)

    def cause(self, cause: Cause) -> Series:
        """Its starts are the trials. For several types, those are the times that complete them."""
        if not isinstance(cause, Together):
            return self.of(cause)
        trials = Series()
        for type_id in cause.types:
            trials = trials.while_known(self.of(type_id))
        self.gather(cause, trials.starts, Longs())
        trials.times = trials.starts
        return trials

    def gather(self, together: Together, ends: Longs, spreads: Longs) -> None:
        """Append the end and the length of each time that the types came together."""
        anchors, *others = [self.of(type_id).starts for type_id in together.types]
        within, ordered = together.within_ms, together.ordered
        for i in range(anchors.size):
            first = last = anchors.at[i]
            for starts in others:
                time = _nearest(starts, last + 1 if ordered else anchors.at[i], ordered)
                first, last = min(first, time), max(last, time)
                if last - first > within:
                    break
            if last - first <= within and (ends.size == 0 or first > ends.at[ends.size - 1]):
                ends.append(last)
                spreads.append(last - first)

    def _split(self, history: History) -> None:
        # Looking a type up in the dictionary would take most of the time.
        recent, recent_ids = [NOTHING] * RECENT, Ints(RECENT)
        for i in range(history.size):
            type_id = history.types.at[i]
            slot = type_id & (RECENT - 1)
            series = recent[slot]
            if series is NOTHING or recent_ids.at[slot] != type_id:
                series = self.series.get(type_id) or self.series.setdefault(type_id, Series())
                recent[slot], recent_ids.at[slot] = series, type_id
            series.times.append(history.times.at[i])

    def _find_runs(self, known: dict[int, int] | None, shortest_ms: int) -> None:
        length = self.last - self.first + 1
        for type_id, series in self.series.items():
            if known and type_id in known and known[type_id] > self.first:
                series.known_ms = known[type_id]
                # In steps, so that what was counted on other types outlasts a new event.
                series.known_share = rounded(max(1, self.last - series.known_ms) / float(length))
            series.find_runs(max(length * series.known_share, shortest_ms))


def rounded(value: float) -> float:
    """To about 3%, for a figure whose every small change would undo what has been worked out."""
    fraction, exponent = frexp(value)
    return ldexp(round(fraction * 32), exponent - 5)


def _nearest(times: Longs, time: int, later: bool) -> int:
    """Or, if there is none, a time that is near no other."""
    i = seek(times, time, 0)
    after = times.at[i] if i < times.size else 1 << 60
    if not later and i > 0 and time - times.at[i - 1] < after - time:
        return int(times.at[i - 1])
    return int(after)
