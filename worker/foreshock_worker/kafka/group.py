"""Membership of a consumer group, and the commit of offsets that are known to be durable."""

import logging
import time
from collections.abc import Callable

from confluent_kafka import Consumer, KafkaError, KafkaException, TopicPartition

from foreshock_worker.kafka import clients
from foreshock_worker.kafka.cluster import Offsets
from foreshock_worker.kafka.settings import Connection

COMMIT_EVERY_S = 0.25

Partitions = list[TopicPartition]
log = logging.getLogger(__name__)


class ConsumerGroup:
    """The callbacks run inside calls to `consumer`, on the caller's thread.

    `released` is told whether the partitions are already another member's. If they are not, what
    it puts in `durable` is committed before they go.
    """

    def __init__(
        self,
        connection: Connection,
        role: str,
        topics: list[str],
        own: clients.Overrides = None,
        assigned: Callable[[Partitions], None] = lambda _: None,
        released: Callable[[Partitions, bool], None] = lambda *_: None,
    ) -> None:
        self.joined = False
        self.durable: Offsets = {}
        self._committed: Offsets = {}
        self._next_commit_s = 0.0
        self._assigned = assigned
        self._released = released
        properties = {"on_commit": self._on_commit, **(own or {})}
        self.consumer = clients.consumer(connection, role, properties)
        self.consumer.subscribe(topics, self._on_assign, self._on_revoke, self._on_lost)

    def commit_if_due(self) -> None:
        """Call often. A commit that fails is made again by a later call."""
        if time.monotonic() >= self._next_commit_s:
            self._next_commit_s = time.monotonic() + COMMIT_EVERY_S
            # A member with no partitions gets no callback when its session ends.
            self.joined = self.joined and bool(self.consumer.memberid())
            if offsets := self._uncommitted():
                self.consumer.commit(offsets=offsets, asynchronous=True)

    def _uncommitted(self) -> Partitions:
        changed = self.durable.items() - self._committed.items()
        return [TopicPartition(*place, offset) for place, offset in changed]

    def _on_commit(self, error: KafkaError | None, partitions: Partitions) -> None:
        for each in partitions:
            if not error and not each.error:
                self._committed[each.topic, each.partition] = each.offset

    def _on_assign(self, _: Consumer, partitions: Partitions) -> None:
        self.joined = True
        self._assigned(partitions)

    def _on_revoke(self, _: Consumer, partitions: Partitions) -> None:
        self._released(partitions, False)
        try:
            if offsets := self._uncommitted():
                self.consumer.commit(offsets=offsets, asynchronous=False)
        except KafkaException as exception:
            log.info("the next owner will read some records again: %s", exception.args[0].str())
        self._forget(partitions)

    def _on_lost(self, _: Consumer, partitions: Partitions) -> None:
        self.joined = False
        self._released(partitions, True)
        self._forget(partitions)

    def _forget(self, partitions: Partitions) -> None:
        for each in partitions:
            self.durable.pop((each.topic, each.partition), None)
            self._committed.pop((each.topic, each.partition), None)
