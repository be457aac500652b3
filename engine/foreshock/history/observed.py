"""The range of time over which rates are taken, which a few stray times must not stretch."""

from heapq import nlargest, nsmallest

from foreshock.history.events import History
from foreshock.values import DAY_MS

# At each end, one event may be a stray, and one more for each so many events.
EVENTS_PER_STRAY = 100


def observed_range(histories: list[History]) -> tuple[int, int]:
    """The first and last times of histories with events, leaving out strays.

    Events at either end are strays if a gap parts them from the rest that is longer than a day,
    and longer than all that the rest covers. So a gap that is kept at most doubles the range.
    """
    strays = 1 + sum(history.size for history in histories) // EVENTS_PER_STRAY
    first, last = [], []
    for history in histories:
        times, ends = history.times, min(history.size, strays + 1)
        first += [times[i] for i in range(ends)]
        last += [times[history.size - 1 - i] for i in range(ends)]
    first, last = nsmallest(strays + 1, first), nlargest(strays + 1, last)
    longest_gap = max(DAY_MS, last[-1] - first[-1])
    if last[-1] <= first[-1]:
        return first[0], last[0]
    return _outermost(first, longest_gap), _outermost(last, longest_gap)


def _outermost(times: list[int], longest_gap: int) -> int:
    """Of times that run from an end inwards, the furthest out with no longer gap on the way."""
    place = len(times) - 1
    while place > 0 and abs(times[place] - times[place - 1]) <= longest_gap:
        place -= 1
    return times[place]
