"""Finds a field that marks some rows as clears. Mined with the rest, they double each alarm."""

import shlex
from collections import Counter
from collections.abc import Iterator
from typing import Any

from foreshock_worker.advice.habits import CLEARING
from foreshock_worker.formats.names import flattened

# How many of each file's records to judge by.
SAMPLE_SIZE = 1000


def clear_rows(records: list[dict[Any, Any]], types: set[str]) -> Iterator[str]:
    """Only a hint: an export with one row for each alarm marks those that have ended, too."""
    marks = Counter(
        (name, value.strip())
        for record in records
        for name, value in flattened(record)
        if name and type(value) is str and CLEARING.fullmatch(value.strip().lower())
    )
    for (name, value), count in marks.most_common():
        if count < len(records) and value not in types:
            yield (
                f"{count / len(records):.0%} of the first rows have {name}={value}. If they end "
                f"alarms that other rows raise, add --where {shlex.quote(f'{name}!={value}')}"
            )
