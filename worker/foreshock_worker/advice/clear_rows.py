"""Finds a field that marks some rows as clears. Mined with the rest, they double each alarm.

A row is a clear only if it follows a raise of the same type on the same key. An export with one
row for each alarm also marks those that have ended, and leaving them out would lose them.
"""

import re
import shlex
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from typing import Any

from foreshock_worker.formats.fields import SCALARS, as_text
from foreshock_worker.formats.names import flattened
from foreshock_worker.formats.sink import Sampled

CLEARING = re.compile(
    r"up|ok|normal|clear(ed)?|resolved|recover(ed|y)?|restored|established|healthy|ready"
)
OFF = re.compile(r"0|n|no|false|off|inactive|closed|gone|going|ended|rtn")
RAISING = re.compile(r"problem|firing|active|raised?|open|alarm|new|down|critical|major|minor")
# A field with more values than this is no state.
MOST_STATES = 6
# A value that does not sound like a clear must behave as one this often, which chance does not.
FEWEST_UNNAMED = 10
# The share of clears that may come first, since their alarms were raised before the export starts.
MOST_UNRAISED = 0.1


def clear_rows(samples: list[list[Sampled]]) -> list[str]:
    """A sentence for each such field, with the `--where` that leaves its clears out."""
    found = {name: hint for sample in samples for name, hint in _hints(sample)}
    return list(found.values())


def _hints(sample: list[Sampled]) -> Iterator[tuple[str, str]]:
    for name, states in _state_fields(sample).items():
        values = [value for value in sorted(set(states) - {""}) if _is_clear(value, states, sample)]
        if values and set(states) - set(values):
            share, value = sum(map(states.count, values)) / len(states), "|".join(values)
            condition = shlex.quote(f"{name}!={value}")
            yield (
                name,
                (
                    f"{share:.0%} of the first rows have {name}={value} and follow a row of "
                    f"the same alarm. If they clear it, add --where {condition}"
                ),
            )


def _state_fields(sample: list[Sampled]) -> dict[str, list[str]]:
    """Each row's value, for the fields that have few."""
    if len({(row.key, row.type) for row in sample}) == len(sample):
        return {}
    columns: dict[str, list[Any]] = defaultdict(lambda: [""] * len(sample))
    for index, row in enumerate(sample):
        for name, value in flattened(row.fields):
            if type(value) in SCALARS and type(value) is not float:
                columns[name][index] = value
    return {
        name: [as_text(value).strip() for value in column]
        for name, column in columns.items()
        if name and 1 < len(set(column)) <= MOST_STATES
    }


def _is_clear(value: str, states: list[str], sample: list[Sampled]) -> bool:
    word = value.lower()
    if RAISING.fullmatch(word):
        return False
    marks = [
        ((row.key, row.type), row.time_ms, it == value)
        for row, it in zip(sample, states, strict=True)
    ]
    clears = count_clears(marks)
    if CLEARING.fullmatch(word):
        return clears > 0
    # Most alarms end, so a mark that only few of them get means something else.
    is_common = clears * MOST_STATES >= len(sample)
    return is_common and clears >= (1 if OFF.fullmatch(word) else FEWEST_UNNAMED)


def count_clears(marks: Iterable[tuple[Hashable, int, bool]]) -> int:
    """How many marked rows there are, if they behave as clears, and else zero.

    Each row is given as its alarm, its time, and whether it is marked.
    """
    is_raised: dict[Hashable, bool] = {}
    clears = unraised = 0
    for alarm, _, is_marked in sorted(marks, key=lambda mark: mark[1:]):
        if is_marked and is_raised.get(alarm) is False:
            return 0
        clears += is_marked
        unraised += is_marked and alarm not in is_raised
        is_raised[alarm] = not is_marked
    # Raises and clears take turns, so only what most alarms start with tells the two apart.
    return clears if unraised <= MOST_UNRAISED * clears and unraised < len(is_raised) / 2 else 0
