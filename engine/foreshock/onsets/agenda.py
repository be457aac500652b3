"""Ends what is open once its time has passed: by its key's own events, or by the caller's clock."""

from heapq import heappop, heappush

from foreshock.onsets.runs import NEVER
from foreshock.onsets.timeline import Timeline


class Pending:
    """A warning or an incident. It is open up to and including `ends_ms`, which may only grow."""

    def __init__(self, ends_ms: int) -> None:
        self.ends_ms = ends_ms
        self.is_open = True


class Agenda:
    """Each key has a heap of its own, so that a backfill ends things with no clock at all."""

    def __init__(self) -> None:
        self.keys: list[tuple[int, int, Timeline]] = []
        self.serial = 0
        # What has run out, for its owner to close.
        self.ended: list[Pending] = []

    def add(self, timeline: Timeline, pending: Pending) -> None:
        if timeline.pending is None:
            timeline.pending = []
        self.serial += 1
        heappush(timeline.pending, (pending.ends_ms, self.serial, pending))
        self._list(timeline, pending.ends_ms)

    def due_ms(self) -> int | None:
        """The earliest time at which `advance` may end something."""
        return self.keys[0][0] + 1 if self.keys else None

    def settle(self, timeline: Timeline, time: int) -> None:
        heap = timeline.pending
        while heap and heap[0][0] < time:
            _, serial, pending = heappop(heap)
            if pending.is_open and pending.ends_ms >= time:
                heappush(heap, (pending.ends_ms, serial, pending))
            elif pending.is_open:
                self.ended.append(pending)

    def advance(self, time: int) -> None:
        while self.keys and self.keys[0][0] < time:
            listed_ms, _, timeline = heappop(self.keys)
            if listed_ms == timeline.listed_ms:
                timeline.listed_ms = NEVER
                self.settle(timeline, time)
                if timeline.pending:
                    self._list(timeline, timeline.pending[0][0])
                else:
                    timeline.pending = None

    def _list(self, timeline: Timeline, ends_ms: int) -> None:
        if ends_ms < timeline.listed_ms:
            timeline.listed_ms = ends_ms
            self.serial += 1
            heappush(self.keys, (ends_ms, self.serial, timeline))
