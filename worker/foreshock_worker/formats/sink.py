"""Where a mapper puts events, and its counts of what gave none."""

from typing import Any, NamedTuple

from foreshock.values import LONGEST_MS
from foreshock_worker.formats.events import Events
from foreshock_worker.formats.rejection import Rejection

# How many of a file's or a batch's first events are kept with all their fields, for advice.
SAMPLE_SIZE = 1000
# Bounds that every time is within.
ALL_TIME = (-LONGEST_MS, LONGEST_MS)


class Sampled(NamedTuple):
    key: str
    type: str
    time_ms: int
    fields: dict[Any, Any]


class Sink:
    """Appends to `events`. A time outside `earliest_ms` to `latest_ms` is for the mapper to refuse.

    This one serves a batch of messages, each of which is taken whole or not at all.
    """

    def __init__(
        self, events: Events, earliest_ms: int, latest_ms: int, sample_size: int = 0
    ) -> None:
        self.events = events
        self.keys, self.types, self.times_ms = events.keys, events.types, events.times_ms
        self.pools = events.pools
        self.earliest_ms, self.latest_ms = earliest_ms, latest_ms
        self.first_ms, self.last_ms = LONGEST_MS, -LONGEST_MS
        self.filtered = self.ignored = self.keyless = self.null = 0
        self.sample: list[Sampled] = []
        self.sample_room = sample_size
        self.wants_examples = sample_size > 0
        # For each template, the first text that gave it.
        self.originals: dict[str, str] = {}
        # The line or the number of the record that a file's format is reading.
        self.place = 0
        # The part of the file that the place is in, such as a sheet, if it has several.
        self.part = ""

    def append(self, key: str, name: str, time_ms: int, pool: str | None) -> None:
        self.keys.append(key)
        self.types.append(name)
        self.times_ms.append(time_ms)
        if pool is not None:
            if self.pools is None:
                self.pools = self.events.pools = []
            self.pools.append(pool)
        self.first_ms = min(self.first_ms, time_ms)
        self.last_ms = max(self.last_ms, time_ms)

    def sample_last(self, fields: dict[Any, Any]) -> None:
        last = len(self.keys) - 1
        self.sample.append(Sampled(self.keys[last], self.types[last], self.times_ms[last], fields))
        self.sample_room -= 1

    def reject(self, rejection: Rejection) -> None:
        """Hear of a bad event. A sink that returns has the events around it read all the same."""
        raise rejection
