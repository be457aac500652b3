"""The intake: reads the input topics, and sends each event to the partition that owns its key.

An input offset is committed only once its events and rejections are on the broker. After a crash
some are sent again, which is harmless: a repeated event changes nothing.
"""

import logging
import time
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import filterfalse, groupby
from threading import Event

from confluent_kafka import KafkaError, KafkaException, Message

from foreshock_worker.agents.intake.losses import ResetAlarm, report_loss
from foreshock_worker.agents.intake.router import Delivered, Router
from foreshock_worker.agents.stage import Stage, abandon_if
from foreshock_worker.formats.decoder import Decoder
from foreshock_worker.kafka.cluster import Cluster
from foreshock_worker.kafka.failures import failing_if_permanent
from foreshock_worker.kafka.group import Group, Partitions
from foreshock_worker.kafka.positions import Positions
from foreshock_worker.kafka.reading import WAIT_S, lag_of, take
from foreshock_worker.kafka.topics import Names
from foreshock_worker.kafka.writing import Writer
from foreshock_worker.monitoring import catalogue
from foreshock_worker.monitoring.metrics import Metrics, Reading
from foreshock_worker.state.records import Partitioning

BATCH = 20_000
# A round costs as much as hundreds of events, so a steady stream gets no more than one this often.
ROUND_S = 0.02
STALLED_S = 10.0
LAST_NOTE_S = 5.0

log = logging.getLogger(__name__)


class Intake(Stage):
    """It sets `backlog` while it is far behind, so that mining makes way."""

    def __init__(
        self,
        cluster: Cluster,
        partitioning: Partitioning,
        horizon_ms: int | None,
        decoders: dict[str, Decoder],
        metrics: Metrics,
        stopping: Event,
        backlog: Event,
    ) -> None:
        connection, check = cluster.connection, partial(abandon_if, stopping)
        self._decoders = decoders
        self._metrics = metrics
        self._backlog = backlog
        self._rejected_topic = Names(connection.name).rejected
        self._writer = Writer(connection, check=check)
        self._router = Router(cluster, partitioning, horizon_ms, self._writer)
        own = {"logger": ResetAlarm(connection, metrics)}
        self._positions = Positions(cluster, self._writer, check)
        self._given: Partitions = []
        self._group = Group(
            connection, "intake", list(decoders), own, self._given.extend, self._released
        )
        self._lags: Counter[str] = Counter()
        self._missing: set[str | None] = set()
        self._fetched_s = time.monotonic()

    @property
    def ready(self) -> bool:
        """With no input topic there is no group to join, and nothing to wait for."""
        started = self._group.joined or self._missing >= self._decoders.keys()
        return started and time.monotonic() - self._fetched_s < STALLED_S

    def readings(self) -> Iterator[Reading]:
        for topic, lag in self._lags.items():
            yield catalogue.LAG, (topic,), lag

    def step(self) -> None:
        self._process(self._fetch())

    def _fetch(self) -> list[Message]:
        if not self._backlog.is_set():
            time.sleep(max(0.0, self._fetched_s + ROUND_S - time.monotonic()))
        messages = take(self._group.consumer, BATCH, WAIT_S)
        self._fetched_s = time.monotonic()
        return messages

    def _process(self, messages: list[Message]) -> None:
        if self._given:
            self._look_for_losses()
        if errors := list(filter(Message.error, messages)):
            messages = list(filterfalse(Message.error, messages))
        for topic, run in groupby(messages, Message.topic):
            self._router.take(list(run), self._decoders[topic or ""])
        with failing_if_permanent("write the input's events"):
            self._count(self._router.finish())
        for message in errors:
            self._heed(message)
        self._advance()
        # Lag with nothing to read is an open transaction's, and no reason to put mining off.
        if messages and self._lags.total() > BATCH:
            self._backlog.set()
        else:
            self._backlog.clear()

    def close(self) -> None:
        self._backlog.clear()
        try:
            self._group.consumer.close()
        finally:
            self._writer.close()

    def _look_for_losses(self) -> None:
        places = [(each.topic, each.partition) for each in self._given]
        for (topic, partition), gap in self._positions.missed(places).items():
            report_loss(self._metrics, f"{topic} [{partition}] starts {gap:,} offsets further on")
        self._given.clear()

    def _released(self, _: Partitions, lost: bool) -> None:
        if not lost:
            self._positions.save(self._group.durable)
            self._writer.linger(LAST_NOTE_S)

    def _advance(self) -> None:
        """The consumer's position, unlike the last message's, is past any transaction marker."""
        consumer = self._group.consumer
        lags: Counter[str] = Counter()
        for at in consumer.position(consumer.assignment()):
            lags[at.topic] += lag_of(consumer, at)
            if at.offset >= 0:
                self._group.durable[at.topic, at.partition] = at.offset
        self._lags = lags
        self._group.keep_up()
        self._positions.save_if_due(self._group.durable)

    def _heed(self, message: Message) -> None:
        error = message.error()
        assert error is not None
        if error.code() == KafkaError.UNKNOWN_TOPIC_OR_PART:
            self._missing.add(message.topic())
            log.warning("waiting for the input topic %s to be created", message.topic())
        elif error.code() == KafkaError._MAX_POLL_EXCEEDED:
            log.warning("the intake was too slow for its group, and joins it again")
        else:
            with failing_if_permanent(f"read {message.topic() or 'the input topics'}"):
                raise KafkaException(error)

    def _count(self, delivered: Delivered) -> None:
        counters = {
            catalogue.MESSAGES: delivered.messages,
            catalogue.SKIPPED: delivered.skipped,
            catalogue.REJECTED: delivered.rejected,
        }
        for metric, counts in counters.items():
            for label, number in counts.items():
                if number:
                    self._metrics.add(metric, number, label)
        for reason, number in delivered.rejected.items():
            where, example = self._rejected_topic, delivered.examples[reason]
            log.warning(f"rejected %d messages as {reason} to %s: %s", number, where, example)
