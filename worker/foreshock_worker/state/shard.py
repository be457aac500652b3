"""All that a routed partition's owner holds in memory. It does no input or output."""

from collections import OrderedDict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from confluent_kafka import KafkaError, KafkaException, Message

from foreshock.forest import Forest
from foreshock.records import AnyFinding
from foreshock_worker.kafka import rejected, routed


@dataclass
class Outbox:
    """What the next commit writes. Tombstones go first, so none deletes a finding that is back."""

    tombstones: list[str] = field(default_factory=list)
    findings: list[AnyFinding] = field(default_factory=list)
    rejections: list[tuple[str, rejected.Record]] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.tombstones) + len(self.findings) + len(self.rejections)


class Shard:
    """A forest, the offset of the next routed record, and what has yet to be written."""

    def __init__(self, forest: Forest) -> None:
        self.forest = forest
        self.offset = 0
        self.outbox = Outbox()
        # When each finding that awaits its tombstone was retired, oldest first.
        self.retired_ms: OrderedDict[str, int] = OrderedDict()
        self.snapshot_bytes = 0
        # What a restore would have to read beyond the snapshot, and whether any of it matters.
        self.log_bytes = 0
        self.changed = False

    @property
    def keys(self) -> int:
        return len(self.forest)

    def allow_keys(self, more: int) -> None:
        self.forest.max_keys = self.keys + max(0, more)

    def apply(self, message: Message, now_ms: int) -> tuple[int, int]:
        """Take the next routed record. Gives how many events it added, and when they were sent."""
        if message.offset() != self.offset:
            gap = f"the routed log jumps from offset {self.offset} to {message.offset()}"
            raise KafkaException(KafkaError(KafkaError.OFFSET_OUT_OF_RANGE, gap))
        value = message.value()
        record = routed.unpack(value)
        self.offset += 1
        self.log_bytes += len(value or b"")
        if isinstance(record, routed.Sweep):
            keys = self.keys
            self.report(self.forest.drop_idle(record.until_ms), now_ms)
            self.changed |= self.keys < keys
            return 0, record.until_ms
        self.changed = True
        events = record.events
        refusals = self.forest.add(
            events.keys, events.types, events.times_ms, events.pools, record.arrived_ms
        )
        for index, reason in refusals:
            rejection = rejected.of_event(message, events, index, reason)
            self.outbox.rejections.append((reason, rejection))
        return len(events) - len(refusals), record.sent_ms

    def report(self, findings: list[AnyFinding], now_ms: int) -> None:
        self.outbox.findings += findings
        for finding in findings:
            if finding.change == "retired" or self.retired_ms:
                self.note(finding.id, finding, now_ms)

    def note(self, id: str, finding: AnyFinding | None, at_ms: int) -> None:
        """Keep track of which findings' last record is `retired`."""
        self.retired_ms.pop(id, None)
        if finding and finding.change == "retired":
            self.retired_ms[id] = at_ms

    def bury(self, before_ms: int) -> None:
        """Queue the tombstones that are due. None may overtake its own `retired`."""
        if self.outbox.findings:
            return
        while self.retired_ms and next(iter(self.retired_ms.values())) <= before_ms:
            self.outbox.tombstones.append(self.retired_ms.popitem(last=False)[0])

    def dump(self) -> Iterator[Any]:
        yield list(self.retired_ms.items())
        yield from self.forest.dump()

    def load(self, values: Iterator[Any], recheck: bool) -> None:
        self.retired_ms.update((str(id), int(at_ms)) for id, at_ms in next(values, []))
        for record in values:
            self.forest.load(record, recheck)
