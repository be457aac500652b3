"""Rebuilds a partition's shard as its last owner had it at its last commit.

Load the snapshot, replay the routed log up to the mark, then recall what was published since the
snapshot. Nothing is counted until that is done, so nothing is announced twice, and a finding that
no longer holds is retired by the first count.
"""

from collections.abc import Callable, Iterator

from confluent_kafka import OFFSET_BEGINNING, Message

from foreshock.records import AnyFinding
from foreshock_worker.agents.context import Context
from foreshock_worker.errors import Failure
from foreshock_worker.kafka import published
from foreshock_worker.kafka.reading import Reader
from foreshock_worker.state.layout import refuse_change
from foreshock_worker.state.records import FORMAT, Stored
from foreshock_worker.state.shard import Outbox, Shard

AFRESH = "to start afresh from the input topics, use another --name"


def load(shard: Shard, stored: Stored, fingerprint: str) -> None:
    """Fill an empty shard from a snapshot. Raises Damaged if that is not one."""
    shard.offset = stored.seal.routed_offset
    shard.snapshot_bytes = sum(map(len, stored.chunks))
    shard.changed = bool(stored.chunks) and stored.seal.fingerprint != fingerprint
    try:
        shard.load(stored.values(), recheck=shard.changed)
    except (ValueError, TypeError, LookupError, OverflowError):
        raise FORMAT.damaged() from None


class Restorer:
    """Use only once the partition's last owner has been fenced."""

    def __init__(self, context: Context, partition: int, check: Callable[[], None]) -> None:
        self._context = context
        self._names = context.names
        self._partition = partition
        self._check = check

    def restore(self) -> Shard:
        places = [(topic, self._partition) for topic in self._names.paired]
        cluster = self._context.cluster
        self._starts, self._ends = cluster.starts(places), cluster.ends(places)
        stored = Stored.read(record.value() for record in self._read(self._names.state))
        for layout in stored.layouts:
            refuse_change(layout, self._context.layout)
        self._refuse_gaps(stored)
        shard = Shard(self._context.new_forest())
        load(shard, stored, self._context.fingerprint)
        self._replay(shard, stored.mark)
        self._recall(shard, stored.seal.findings_offset)
        return shard

    def _refuse_gaps(self, stored: Stored) -> None:
        routed, findings = self._names.routed, self._names.findings
        start = self._starts[routed, self._partition]
        if start > stored.seal.routed_offset:
            raise Failure(
                f"partition {self._partition} of {routed} starts at offset {start}, but no whole"
                f" snapshot covers it past {stored.seal.routed_offset}: records were deleted;"
                f" {AFRESH}"
            )
        for topic, reached in ((routed, stored.mark), (findings, stored.seal.findings_offset)):
            if self._ends[topic, self._partition] < reached:
                raise Failure(
                    f"partition {self._partition} of {topic} ends before offset {reached}, which"
                    f" the state has reached: the topic was cut or made again; {AFRESH}"
                )

    def _replay(self, shard: Shard, mark: int) -> None:
        if shard.offset < mark:
            for record in self._read(self._names.routed, shard.offset):
                shard.apply(record, now_ms=0)
                if shard.offset == mark:
                    break
        # Whatever the replay gave was committed with the mark, and is recalled next.
        shard.outbox = Outbox()

    def _recall(self, shard: Shard, offset: int) -> None:
        last: dict[str, AnyFinding] = {}
        for record in self._read(self._names.findings, offset):
            id, finding = published.id_of(record), published.typed_finding_of(record)
            shard.note(id, finding, record.timestamp()[1])
            shard.log_bytes += len(record)
            shard.changed = True
            if finding:
                last[id] = finding
        for finding in last.values():
            shard.forest.recall(finding)

    def _read(self, topic: str, offset: int = OFFSET_BEGINNING) -> Iterator[Message]:
        place = (topic, self._partition)
        if max(offset, self._starts[place]) < self._ends[place]:
            with Reader(self._context.connection, topic, {self._partition: offset}) as reader:
                yield from reader.to_end(self._check)
