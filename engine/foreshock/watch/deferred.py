"""Runs a watch only when it is asked, so that a program that wants rules alone pays for none."""

from collections.abc import Sequence
from itertools import islice

from foreshock.records import Incident, Warning
from foreshock.watch.watch import Watch

# Where memory must stay bounded, at most this many events wait, and as many records of each kind.
MOST_WAITING = 100_000


class Deferred:
    def __init__(self, watch: Watch, is_bounded: bool) -> None:
        self._watch = watch
        self._is_bounded = is_bounded
        self._events: list[tuple[str, str, int, str | None]] = []
        self._untaken: dict[type, dict[str, Warning | Incident]] = {Warning: {}, Incident: {}}

    def add(self, events: Sequence[tuple[str, str, int, str | None]]) -> None:
        self._events += events
        if self._is_bounded and len(self._events) >= MOST_WAITING:
            self._catch_up()

    def advance(self, time_ms: int) -> None:
        self._catch_up()
        self._watch.advance(time_ms)

    def take(self, kind: type) -> list[Warning | Incident]:
        self._catch_up()
        taken, self._untaken[kind] = self._untaken[kind], {}
        return list(taken.values())

    def open_records(self, kind: type) -> list[Warning | Incident]:
        self._catch_up()
        return [record for record in self._watch.open_records() if type(record) is kind]

    def _catch_up(self) -> None:
        if self._events:
            self._watch.on_events(*zip(*self._events, strict=True))  # type: ignore[arg-type]
            self._events = []
        for record in self._watch.take():
            self._untaken[type(record)][record.id] = record
        for untaken in self._untaken.values() if self._is_bounded else ():
            for id in list(islice(untaken, max(0, len(untaken) - MOST_WAITING))):
                del untaken[id]
