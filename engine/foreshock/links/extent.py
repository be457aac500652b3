"""How long a history is, which every rate rests on."""

from bisect import bisect_left, bisect_right
from math import frexp, ldexp
from typing import Any

from foreshock.links.thresholds import STRAY_MS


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


def rounded(value: float) -> float:
    """To about 3%, for a figure whose every small change would undo what has been worked out."""
    fraction, exponent = frexp(value)
    return ldexp(round(fraction * 32), exponent - 5)
