"""Reads the input topics as a member of the intake's group, and keeps track of how far it is."""

import logging
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from itertools import filterfalse

from confluent_kafka import KafkaError, KafkaException, Message, TopicPartition

from foreshock_worker.agents.intake import losses
from foreshock_worker.kafka.batches import cannot_expand, end_of_batch
from foreshock_worker.kafka.cluster import Cluster, Offsets, Place
from foreshock_worker.kafka.failures import failing_if_permanent
from foreshock_worker.kafka.group import ConsumerGroup, Partitions
from foreshock_worker.kafka.positions import Positions
from foreshock_worker.kafka.reading import WAIT_S, lag_of, place_of, take
from foreshock_worker.kafka.stalls import LOOK_EVERY_S, StallWatch
from foreshock_worker.kafka.writing import Writer
from foreshock_worker.monitoring.metrics import Metrics

ROLE = "intake"
BATCH = 20_000
LAST_NOTE_S = 5.0

log = logging.getLogger(__name__)


class Inputs:
    """After each `fetch`, call `advance` if all that it gave is on the broker, or else `hold`."""

    def __init__(
        self,
        cluster: Cluster,
        topics: list[str],
        writer: Writer,
        metrics: Metrics,
        check: Callable[[], None],
    ) -> None:
        self.lags: Counter[str] = Counter()
        self._cluster = cluster
        self._writer = writer
        self._metrics = metrics
        self._check = check
        self._topics = set(topics)
        self._missing: set[str | None] = set()
        self._notes = Positions(cluster, writer, check)
        self._watch = StallWatch(cluster)
        self._given: Partitions = []
        self._held: list[Message] = []
        self._paused: set[Place] = set()
        self._lags_due_s = 0.0
        self._drained = True
        # The consumer's positions at the last `advance`, and what it has told of since then.
        self._positions: Offsets = {}
        self._ends_reached: Offsets = {}
        self._bad_batches: Offsets = {}
        own = {"logger": losses.ResetLog(cluster.connection, metrics), "enable.partition.eof": True}
        self._group = ConsumerGroup(
            cluster.connection, ROLE, topics, own, self._given.extend, self._released
        )
        self._consumer = self._group.consumer

    @property
    def started(self) -> bool:
        """If every input topic is missing, there is no group to join, and nothing to wait for."""
        return self._group.joined or self._missing >= self._topics

    def fetch(self) -> list[Message]:
        """What is held, and then what has come."""
        messages = take(self._consumer, BATCH, WAIT_S)
        self._drained = len(messages) < BATCH
        if self._given:
            self._look_for_losses()
        if errors := list(filter(Message.error, messages)):
            messages = list(filterfalse(Message.error, messages))
        for message in errors:
            self._heed(message)
        held, self._held = self._held, []
        return held + messages if held else messages

    def hold(self, messages: list[Message]) -> None:
        """Keep these for the next `fetch`. Read and commit no further, but stay in the group."""
        self._held = messages
        assigned = self._assigned()
        self._consumer.pause([TopicPartition(*place) for place in assigned - self._paused])
        self._paused |= assigned
        self._group.commit_if_due()
        if time.monotonic() >= self._lags_due_s:
            self._lags_due_s = time.monotonic() + LOOK_EVERY_S
            self._ask_for_lags(assigned)

    def advance(self) -> None:
        """Commit all that has been fetched, and read on."""
        self._resume(self._paused)
        durable, lags = self._group.durable, Counter[str]()
        for at in self._consumer.position(self._consumer.assignment()):
            place = at.topic, at.partition
            if (reached := self._reached(place, at.offset)) >= 0:
                at.offset = durable[place] = reached
            lags[at.topic] += lag_of(self._consumer, at)
        self._ends_reached.clear()
        self._bad_batches.clear()
        self.lags = lags
        self._group.commit_if_due()
        self._notes.save_if_due(durable)
        if self._drained:
            fetched = self._positions if self._group.joined else {}
            self._watch.check({each: durable.get(each, -1) for each in fetched}, time.monotonic())

    def close(self) -> None:
        self._consumer.close()

    def _reached(self, place: Place, position: int) -> int:
        """The offset before which a partition is now done with, or a negative number if unknown.

        The consumer's position is past any transaction marker. It does not move over an empty
        partition, a compacted end or a skipped batch, so it counts only when it has moved.
        """
        moved = position != self._positions.get(place)
        self._positions[place] = position
        news = [position] if moved and position >= 0 else []
        if place in self._ends_reached:
            news.append(self._ends_reached[place])
        if place in self._bad_batches:
            news.append(self._skip_batch(place, self._bad_batches[place]))
        return max(news, default=self._group.durable.get(place, -1))

    def _skip_batch(self, place: Place, start: int) -> int:
        end = end_of_batch(self._cluster, place, start, self._check)
        losses.report_batch(self._metrics, place, range(start, end))
        self._consumer.seek(TopicPartition(*place, end))
        return end

    def _heed(self, message: Message) -> None:
        error = message.error()
        assert error is not None
        if error.code() == KafkaError._PARTITION_EOF:
            self._ends_reached[place_of(message)] = message.offset() or 0
        elif cannot_expand(message):
            self._bad_batches[place_of(message)] = message.offset() or 0
        elif error.code() == KafkaError.UNKNOWN_TOPIC_OR_PART:
            self._missing.add(message.topic())
            log.warning("waiting for the input topic %s to be created", message.topic())
        elif error.code() == KafkaError._MAX_POLL_EXCEEDED:
            log.warning("the intake was too slow for its group, and joins it again")
        else:
            with failing_if_permanent(f"read {message.topic() or 'the input topics'}"):
                raise KafkaException(error)

    def _ask_for_lags(self, places: set[Place]) -> None:
        """A paused consumer does not hear where its partitions end."""
        with suppress(KafkaException):
            lags = Counter[str]()
            for (topic, _), lag in self._cluster.unread(ROLE, self._cluster.ends(places)).items():
                lags[topic] += lag
            self.lags = lags

    def _look_for_losses(self) -> None:
        places = [(each.topic, each.partition) for each in self._given]
        for (topic, partition), gap in self._notes.missed(places).items():
            detail = f"{topic} [{partition}] starts {gap:,} offsets further on"
            losses.report_deleted(self._metrics, detail)
        self._given.clear()

    def _assigned(self) -> set[Place]:
        return {(each.topic, each.partition) for each in self._consumer.assignment()}

    def _resume(self, places: set[Place]) -> None:
        if places:
            self._consumer.resume([TopicPartition(*place) for place in places])
            self._paused = self._paused - places

    def _released(self, partitions: Partitions, lost: bool) -> None:
        """Their next owner reads again what is held of them."""
        gone = {(each.topic, each.partition) for each in partitions}
        # A pause would outlast the rebalance, and hold the partition up if it came back.
        self._resume(self._paused & gone)
        self._held = [message for message in self._held if place_of(message) not in gone]
        for place in gone:
            for offsets in (self._positions, self._ends_reached, self._bad_batches):
                offsets.pop(place, None)
        if not lost:
            self._notes.save(self._group.durable)
            self._writer.flush(LAST_NOTE_S)
