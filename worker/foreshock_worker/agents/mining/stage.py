"""The mining stage: owns the routed partitions that its group gives it, and gives each its turn.

Two consumers share the work. The group's reads nothing, so a restore of any length cannot make it
miss a poll. The other reads each partition from exactly where its restore ended.
"""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event

from confluent_kafka import OFFSET_END, KafkaError, KafkaException, Message, TopicPartition

from foreshock.values import LARGEST_COUNT
from foreshock_worker.agents.mining.pace import Allowance
from foreshock_worker.agents.mining.partition import Partition
from foreshock_worker.agents.mining.stalls import StallWatch
from foreshock_worker.agents.stage import Stage
from foreshock_worker.kafka import clients
from foreshock_worker.kafka.cluster import Cluster
from foreshock_worker.kafka.failures import failing_if_permanent
from foreshock_worker.kafka.group import Group, Partitions
from foreshock_worker.kafka.reading import WAIT_S, lag_of, take
from foreshock_worker.kafka.topics import Names
from foreshock_worker.monitoring import catalogue
from foreshock_worker.monitoring.metrics import Metrics, Reading
from foreshock_worker.state.partitioning import refuse_change
from foreshock_worker.state.records import Partitioning

# More than comes in the longest round. What a fetch takes is bounded by the client's own queue.
BATCH = 10_000
BACKLOG_RECORDS = 200
# Past this, reading waits for the commits that hold the inboxes up.
INBOXES_BYTES = 32 * 2**20
BUSY_WAIT_S = 0.004
OWING_WAIT_S = 0.02
IDLE_AFTER_S = 0.1
# Time for a worker that has been fenced to hear that the partition is no longer its own.
REOPEN_AFTER_S = 1.0
HAND_OVER_S = 15.0
# After a commit, the broker is still writing its markers, and would make the next one back off.
REST_S = 0.015
# A transaction costs both sides a millisecond or so, so a worker makes at most 500 a second.
REST_PER_PARTITION_S = 0.002

log = logging.getLogger(__name__)


class Mining(Stage):
    """`backlog` is set while the intake is far behind."""

    def __init__(
        self,
        cluster: Cluster,
        partitioning: Partitioning,
        max_keys: int | None,
        new_partition: Callable[[int, Allowance, float], Partition],
        metrics: Metrics,
        backlog: Event,
    ) -> None:
        connection = cluster.connection
        self.partitions: dict[int, Partition] = {}
        self._cluster = cluster
        self._partitioning = partitioning
        self._max_keys = max_keys or LARGEST_COUNT
        self._new_partition = new_partition
        self._metrics = metrics
        self._backlog = backlog
        self._topic = Names(connection.name).routed
        self._allowance = Allowance(time.monotonic())
        self._reader = clients.consumer(connection, own={"auto.offset.reset": "error"})
        self._group = Group(
            connection, "mining", [self._topic], None, self._assigned, self._released
        )
        self._watch = StallWatch(cluster.ends, time.monotonic())
        self._wait_s = WAIT_S
        self._received_s = 0.0
        self._lag = 0
        # False if a turn was cut short, which can leave a shard half changed.
        self._sound = True

    @property
    def ready(self) -> bool:
        return self._group.joined and not any(
            each.restoring for each in list(self.partitions.values())
        )

    def readings(self) -> Iterator[Reading]:
        yield catalogue.LAG, (self._topic,), self._lag
        for partition in list(self.partitions.values()):
            yield from partition.readings()

    def deadlines(self) -> dict[int, int | None]:
        """When each partition next needs a tick. Another thread may ask."""
        return {each.number: each.due_ms for each in list(self.partitions.values())}

    def step(self) -> None:
        self._process(self._fetch())

    def _fetch(self) -> list[Message]:
        if (message := self._group.consumer.poll(0)) is not None and (error := message.error()):
            self._heed(error)
        if sum(each.inbox_bytes for each in self.partitions.values()) > INBOXES_BYTES:
            time.sleep(self._wait_s)
            return []
        return take(self._reader, BATCH, self._wait_s)

    def _process(self, messages: list[Message]) -> None:
        self._sound = False
        for message in messages:
            self._deliver(message)
        positions = self._reader.position(self._reader.assignment())
        self._lag = sum(lag_of(self._reader, at) for at in positions)
        self._wait_s = WAIT_S
        backlog = self._backlog.is_set() or self._lag > BACKLOG_RECORDS
        # Judged before the turns, or a long round would pass for a quiet spell.
        idle = not (backlog or messages) and time.monotonic() - self._received_s > IDLE_AFTER_S
        self._allowance.used_this_round = False
        # They share one allowance for reviews, so the one that has waited longest goes first.
        for partition in sorted(self.partitions.values(), key=_reviewed_s):
            with self._restarting(partition):
                self._wait_s = min(self._wait_s, self._give_turn(partition, backlog, idle))
        self._sound = True
        self._group.keep_up()
        self._watch_for_a_stall(bool(messages))

    def _watch_for_a_stall(self, fetched: bool) -> None:
        """A new stage has new consumers, and the log has kept all that the old ones missed."""
        everyone = self.partitions.values()
        if fetched or not self._group.joined or any(each.inbox for each in everyone):
            self._watch.reset(time.monotonic())
            return
        reading = [each for each in everyone if not each.restoring]
        reached = {(self._topic, each.number): each.shard.offset for each in reading}
        self._watch.check(reached, time.monotonic())

    def close(self) -> None:
        try:
            self._group.consumer.close()
        finally:
            for partition in list(self.partitions.values()):
                self._drop(partition)
            self._reader.close()

    def _deliver(self, message: Message) -> None:
        partition = self.partitions.get(message.partition())  # type: ignore[arg-type]
        if error := message.error():
            if partition is None:
                return self._heed(error)
            with self._restarting(partition), failing_if_permanent(f"read {self._topic}"):
                raise KafkaException(error)
        elif partition and not partition.restoring:
            partition.receive(message)
            self._received_s = time.monotonic()
        return None

    def _heed(self, error: KafkaError) -> None:
        if error.code() != KafkaError._MAX_POLL_EXCEEDED:
            with failing_if_permanent(f"read {self._topic}"):
                raise KafkaException(error)

    def _give_turn(self, partition: Partition, backlog: bool, idle: bool) -> float:
        """Gives how long the partition can wait for its next."""
        was_restoring = partition.restoring
        partition.collect()
        if partition.lent:
            return OWING_WAIT_S
        if was_restoring:
            start = TopicPartition(self._topic, partition.number, partition.shard.offset)
            self._reader.incremental_assign([start])
        partition.add(self._room)
        more = partition.work(backlog, idle)
        rest_s = max(REST_S, REST_PER_PARTITION_S * len(self.partitions))
        may_snapshot = not any(each.snapshotting for each in self.partitions.values())
        partition.commit(rest_s, may_snapshot)
        self._note_durable(partition)
        if more:
            return 0.0
        if partition.busy or partition.shard.outbox:
            return BUSY_WAIT_S
        return OWING_WAIT_S if partition.owing else WAIT_S

    def _room(self, partition: Partition) -> int | None:
        everyone = self.partitions.values()
        if any(each.restoring for each in everyone):
            # The others' keys are not known yet, so only an even share is safe to use. A record
            # has fewer keys than bytes.
            most = partition.shard.keys + len(partition.inbox[0])
            if most > self._max_keys / len(everyone):
                return None
        return self._max_keys - sum(each.shard.keys for each in everyone)

    def _note_durable(self, partition: Partition) -> None:
        if partition.durable_offset is not None:
            self._group.durable[self._topic, partition.number] = partition.durable_offset

    @contextmanager
    def _restarting(self, partition: Partition) -> Iterator[None]:
        """After a failed write, memory is ahead of the broker. Go back to what the broker has."""
        try:
            yield
        except KafkaException as exception:
            reason = exception.args[0].str()
            log.warning(
                "partition %d starts again from its last commit: %s", partition.number, reason
            )
            self._metrics.add(catalogue.RECOVERIES, 1, "partition")
            self._drop(partition, then_open=True)

    def _drop(self, partition: Partition, then_open: bool = False) -> None:
        number = partition.number
        if not partition.restoring:
            self._reader.incremental_unassign([TopicPartition(self._topic, number)])
        partition.close()
        if then_open:
            self._open(number, REOPEN_AFTER_S)
        else:
            del self.partitions[number]

    def _open(self, number: int, pause_s: float) -> None:
        self.partitions[number] = self._new_partition(number, self._allowance, pause_s)

    def _assigned(self, given: Partitions) -> None:
        for each in given:
            each.offset = OFFSET_END
            if each.partition >= self._partitioning.partitions:
                grown = Partitioning(self._cluster.partitions(self._topic), None)
                refuse_change(self._partitioning, grown)
            self._open(each.partition, 0.0)
        self._group.consumer.incremental_assign(given)
        self._group.consumer.pause(given)

    def _released(self, taken: Partitions, lost: bool) -> None:
        leaving = [self.partitions[at.partition] for at in taken if at.partition in self.partitions]
        if leaving:
            numbers = ", ".join(str(each.number) for each in leaving)
            level, how = (logging.WARNING, "lost") if lost else (logging.INFO, "handing over")
            log.log(level, f"{how} partitions %s", numbers)
        try:
            if self._sound and not lost:
                self._hand_over([each for each in leaving if not each.restoring])
        finally:
            for partition in leaving:
                self._drop(partition)

    def _hand_over(self, leaving: list[Partition]) -> None:
        """If this fails, the next owner only has more of the log to replay."""
        deadline_s = time.monotonic() + HAND_OVER_S
        for step in (Partition.hand_over, self._note_durable):
            for partition in list(leaving):
                try:
                    if not partition.collect(max(0.0, deadline_s - time.monotonic())):
                        raise KafkaException(KafkaError(KafkaError._TIMED_OUT))
                    step(partition)
                except KafkaException as exception:
                    leaving.remove(partition)
                    reason = exception.args[0].str()
                    log.warning("no last snapshot of partition %d: %s", partition.number, reason)


def _reviewed_s(partition: Partition) -> float:
    return partition.scheduler.reviewed_s
