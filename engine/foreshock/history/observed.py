"""The range of time over which rates are taken, which a few stray times must not stretch."""

from bisect import bisect_left, bisect_right
from typing import Any

from foreshock.history.events import History
from foreshock.values import DAY_MS

# A time is stray if a longer silence than this, and than four times the rest of the history, cuts
# it off. Without it, one event dated 2000 makes every rate a thousandth of what it is.
STRAY_MS = 30 * DAY_MS


def extent(times: Any, size: int) -> tuple[int, int]:
    """The first and last of some sorted times, without the stray ones.

    It grows from the middle half outwards, across any silence that is not too long.
    """
    if size == 0:
        return 0, 0
    first, last = times[0], times[size - 1]
    if last - first <= STRAY_MS:
        return first, last
    low, high = size // 4, size - 1 - size // 4
    while True:
        silence = max(STRAY_MS, 4 * (times[high] - times[low]))
        earlier = bisect_left(times, times[low] - silence, 0, low)
        later = bisect_right(times, times[high] + silence, high, size) - 1
        if (earlier, later) == (low, high):
            return times[low], times[high]
        low, high = earlier, later


def landmarks(history: History) -> list[int]:
    """A few of a key's times, from which its pool tells its own range and what is stray."""
    times, size = history.times, history.size
    if size <= 4:
        return [times[i] for i in range(size)]
    return [*extent(times, size), times[size // 3], times[2 * size // 3]]


def joint_extent(histories: list[History]) -> tuple[int, int]:
    times = sorted(time for history in histories for time in landmarks(history))
    return extent(times, len(times))
