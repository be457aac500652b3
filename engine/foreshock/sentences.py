"""Durations and lists in plain words, for the sentences of rules, warnings and incidents."""

from collections.abc import Sequence

from foreshock.values import DAY_MS, HOUR_MS, MINUTE_MS

# Each unit is used up to the point where the next one reads better.
UNITS = (
    (1000, 1, "ms"),
    (2 * MINUTE_MS, 1000, "s"),
    (2 * HOUR_MS, MINUTE_MS, "min"),
    (2 * DAY_MS, HOUR_MS, "h"),
)


def duration_in_words(millis: int) -> str:
    size, unit = _unit_for(millis)
    return f"{_number(millis / size)} {unit}"


def range_in_words(shortest_ms: int, longest_ms: int) -> str:
    """Such as `22 to 26 h`, `40 s to 3 min`, or `30 s` if the two read the same."""
    shortest, longest = duration_in_words(shortest_ms), duration_in_words(longest_ms)
    if shortest == longest:
        return longest
    if _unit_for(shortest_ms) == _unit_for(longest_ms):
        shortest = shortest.partition(" ")[0]
    return f"{shortest} to {longest}"


def list_in_words(names: Sequence[str]) -> str:
    """Such as `a, b and c`."""
    *others, last = names
    return f"{', '.join(others)} and {last}" if others else last


def _unit_for(millis: int) -> tuple[int, str]:
    for limit, size, unit in UNITS:
        if millis < limit:
            return size, unit
    return DAY_MS, "d"


def _number(value: float) -> str:
    return f"{round(value, 1):g}" if value < 10 else f"{value:.0f}"
