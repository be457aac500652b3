"""What reading gave besides events: bad rows, counts of what was left out, and notes."""

from collections import Counter
from dataclasses import dataclass, field

from foreshock_worker.formats.sink import Sampled

MOST_EXAMPLES = 10


@dataclass
class Account:
    """`examples` holds the first few faults, and the first of every reason.

    `samples` holds the first events of each file or topic, with all their fields, and
    `originals` a text that gave each template.
    """

    reasons: Counter[str] = field(default_factory=Counter)
    examples: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    samples: list[list[Sampled]] = field(default_factory=list)
    originals: dict[str, str] = field(default_factory=dict)
    null: int = 0
    filtered: int = 0
    ignored: int = 0
    repeated: int = 0

    def reject(self, place: str, reason: str, detail: str) -> None:
        if len(self.examples) < MOST_EXAMPLES or reason not in self.reasons:
            self.examples.append(f"{place}: {detail}")
        self.reasons[reason] += 1

    def add_faults(self, other: "Account") -> None:
        is_new = not other.reasons.keys() <= self.reasons.keys()
        self.examples += other.examples if is_new or len(self.examples) < MOST_EXAMPLES else []
        self.reasons += other.reasons

    def left_out(self) -> str:
        """In words, what was read but is not wanted. Empty if there is none."""
        counts = {
            "by --where or a threshold": self.filtered,
            "by --ignore": self.ignored,
            "with a null value": self.null,
            "that were sent again": self.repeated,
        }
        return ", ".join(f"{count:,} {why}" for why, count in counts.items() if count)
