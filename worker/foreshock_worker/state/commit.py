"""Makes a partition's work durable. The order of a commit is:

1. In one transaction: tombstones, findings, rejected events, and a mark of how far the routed log
   had been read.
2. If a snapshot is due, in a second transaction: its layout, chunks and seal.
3. Delete the routed and state records that the snapshot has replaced.

The group's offset follows, and is only for those who watch lag: a restore goes by the mark.
Each partition has a transactional id of its own. Taking it aborts what its last holder left open,
and makes the broker refuse that holder's writes from then on.
"""

import logging
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from zlib import crc32

from confluent_kafka import KafkaError, KafkaException

from foreshock.records import kind_of
from foreshock_worker.agents.context import Context
from foreshock_worker.kafka import clients
from foreshock_worker.kafka.failures import failing_if_permanent
from foreshock_worker.kafka.published import ENCODERS
from foreshock_worker.kafka.rejected import Headers
from foreshock_worker.kafka.writing import put
from foreshock_worker.monitoring import catalogue
from foreshock_worker.state.records import FORMAT, Mark, Record, Seal, cut
from foreshock_worker.state.shard import Outbox, Shard

WAIT_S = 1.0
WARN_EVERY_S = 30.0

log = logging.getLogger(__name__)


class Committer:
    """After any exception the committer, and the shard that it was given, must be thrown away."""

    def __init__(self, context: Context, partition: int, check: Callable[[], None]) -> None:
        self._context = context
        self._names = context.names
        self._partition = partition
        self._check = check
        own = {"transactional.id": f"{context.connection.name}.mining-{partition}"}
        self._producer = clients.producer(context.connection, own)

    def fence(self) -> None:
        """Call before reading the partition's state: from here on, nobody else can change it."""
        clients.learn_of(self._producer, self._names.state)
        with failing_if_permanent("start transactions"):
            self._finish(self._producer.init_transactions)

    def commit(self, shard: Shard, snapshot: bool) -> Shard:
        if shard.outbox:
            with self._context.metrics.timing(catalogue.COMMIT):
                self._publish(shard)
        if snapshot:
            with self._context.metrics.timing(catalogue.SNAPSHOT):
                state_offset = self._snapshot(shard)
            self._trim(shard.offset, state_offset)
        return shard

    def serve_logs(self) -> None:
        self._producer.poll(0)

    def close(self) -> None:
        """Readers wait at an open transaction, so do not leave one for the broker to time out."""
        with suppress(KafkaException):
            self._producer.abort_transaction(WAIT_S)

    def _publish(self, shard: Shard) -> None:
        outbox, names = shard.outbox, self._names
        with self._transaction(f"write to {names.findings}"):
            for id in outbox.tombstones:
                self._put(names.findings, key=id, partition=self._partition)
            shard.log_bytes += self._put_findings(outbox)
            for _, record in outbox.rejections:
                self._put(names.rejected, **record)
            self._put_state(Mark(shard.offset))
        shard.outbox, shard.changed = Outbox(), True
        self._count(outbox)

    def _snapshot(self, shard: Shard) -> int:
        """Gives the offset in the state topic at which the snapshot starts."""
        findings = (self._names.findings, self._partition)
        state = (self._names.state, self._partition)
        with self._transaction(f"write to {self._names.state}"):
            ends = self._context.cluster.ends([findings, state])
            self._put_state(self._context.layout)
            checksum = size = 0
            for chunk in cut(shard.dump()):
                self._put_state(chunk)
                checksum, size = crc32(chunk.data, checksum), size + len(chunk.data)
            self._put_state(Seal(checksum, shard.offset, ends[findings], self._context.fingerprint))
        shard.snapshot_bytes, shard.log_bytes, shard.changed = size, 0, False
        return ends[state]

    def _trim(self, routed_offset: int, state_offset: int) -> None:
        cuts = {
            (self._names.routed, self._partition): routed_offset,
            (self._names.state, self._partition): state_offset,
        }
        try:
            with failing_if_permanent(f"trim {self._names.routed} and {self._names.state}"):
                self._context.cluster.trim(cuts)
        except KafkaException as exception:
            log.warning("old records stay until the next snapshot: %s", exception.args[0].str())

    @contextmanager
    def _transaction(self, doing: str) -> Iterator[None]:
        """The commit fails if any write in it did, so no record needs a callback of its own."""
        with failing_if_permanent(doing):
            self._producer.begin_transaction()
            try:
                yield
            except KafkaException as exception:
                # A write is refused as out of place once an earlier one has failed. The commit
                # says how.
                if exception.args[0].code() == KafkaError._STATE:
                    self._finish(self._producer.commit_transaction)
                raise
            self._finish(self._producer.commit_transaction)

    def _finish(self, call: Callable[[float], None]) -> None:
        """Calling again after a timeout resumes the same request, for ever if need be."""
        warned_s = time.monotonic()
        while True:
            try:
                return call(WAIT_S)
            except KafkaException as exception:
                if not exception.args[0].retriable():
                    raise
            self._check()
            if time.monotonic() - warned_s > WARN_EVERY_S:
                warned_s = time.monotonic()
                log.warning(
                    "partition %d is still waiting for Kafka to answer about a transaction; if the"
                    " brokers are up, check that there are enough of them for their"
                    " transaction.state.log.replication.factor and transaction.state.log.min.isr",
                    self._partition,
                )

    def _put_findings(self, outbox: Outbox) -> int:
        encode = ENCODERS[self._context.worker.output_format]
        produce, topic, size = self._producer.produce, self._names.findings, 0
        for finding in outbox.findings:
            value = encode(finding)
            size += len(value)
            headers: Headers = [("kind", kind_of(finding)), ("change", finding.change)]
            try:
                produce(topic, value, finding.id, self._partition, headers=headers)
            except BufferError:
                place = {"key": finding.id, "partition": self._partition}
                self._put(topic, value=value, headers=headers, **place)
        return size

    def _put_state(self, record: Record) -> None:
        self._check()
        self._put(self._names.state, value=FORMAT.pack(record), partition=self._partition)

    def _put(self, topic: str, **record: object) -> None:
        put(self._producer, self._check, topic, **record)

    def _count(self, outbox: Outbox) -> None:
        changes = Counter((kind_of(finding), finding.change) for finding in outbox.findings)
        for labels, number in changes.items():
            self._context.metrics.add(catalogue.FINDINGS, number, *labels)
        for reason, number in Counter(reason for reason, _ in outbox.rejections).items():
            self._context.metrics.add(catalogue.REJECTED, number, reason)
            log.warning(f"rejected %d events as {reason}: see %s", number, self._names.rejected)
