"""What reading gave besides events: bad rows, counts of what was left out, and notes."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from foreshock_worker.formats.dates import UnknownDayOrder
from foreshock_worker.formats.rejection import Rejection

MOST_EXAMPLES = 10


@dataclass
class Tally:
    """`examples` holds the first few faults, and the first of every reason.

    `records` holds each file's first records with all their fields, if they were asked for.
    """

    reasons: Counter[str] = field(default_factory=Counter)
    examples: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    records: list[dict[Any, Any]] = field(default_factory=list)
    null: int = 0
    filtered: int = 0
    ignored: int = 0

    def reject(self, place: str, reason: str, detail: str) -> None:
        if len(self.examples) < MOST_EXAMPLES or reason not in self.reasons:
            self.examples.append(f"{place}: {detail}")
        self.reasons[reason] += 1

    def left_out(self) -> str:
        """In words, what was read but is not wanted. Empty if there is none."""
        counts = {
            "by --where or a threshold": self.filtered,
            "by --ignore": self.ignored,
            "with a null value": self.null,
        }
        return ", ".join(f"{count:,} {why}" for why, count in counts.items() if count)


class Faults:
    """Collects one pass's bad rows. A reader keeps `line` at the row that it is on."""

    def __init__(self, day_order_is_open: bool) -> None:
        self.found: list[tuple[int, str, str]] = []
        self.line = 0
        self._day_order_is_open = day_order_is_open

    def add(self, rejection: Rejection) -> None:
        if self._day_order_is_open and isinstance(rejection, UnknownDayOrder):
            raise rejection
        self.found.append((self.line, rejection.reason, rejection.detail))
