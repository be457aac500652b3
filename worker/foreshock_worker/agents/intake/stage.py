"""The intake: reads the input topics, and sends each event to the partition that owns its key.

An input offset is committed only once its events and rejections are on the broker. After a crash
some are sent again, which is harmless: a repeated event changes nothing.
"""

import logging
import time
from collections import Counter
from collections.abc import Iterator
from itertools import filterfalse, groupby

from confluent_kafka import KafkaError, KafkaException, Message

from foreshock_worker.agents.context import Context
from foreshock_worker.agents.intake.forwarding import Forwarder, Tally
from foreshock_worker.agents.intake.losses import ResetAlarm, report_loss
from foreshock_worker.agents.stage import Stage
from foreshock_worker.formats.decoder import Decoder
from foreshock_worker.kafka.failures import failing_if_permanent
from foreshock_worker.kafka.group import Group, Partitions
from foreshock_worker.kafka.positions import Positions
from foreshock_worker.kafka.reading import WAIT_S, lag_of, take
from foreshock_worker.kafka.writing import Writer
from foreshock_worker.monitoring import catalogue
from foreshock_worker.monitoring.metrics import Reading

BATCH = 20_000
# A round costs as much as hundreds of events, so a steady stream gets no more than one this often.
ROUND_S = 0.02
STALLED_S = 10.0
LAST_NOTE_S = 5.0

log = logging.getLogger(__name__)


class Intake(Stage):
    def __init__(self, context: Context, decoders: dict[str, Decoder]) -> None:
        self._context = context
        self._decoders = decoders
        self._writer = Writer(context.connection, check=context.check_running)
        self._forwarder = Forwarder(context, self._writer)
        own = {"logger": ResetAlarm(context)}
        self._positions = Positions(context.cluster, self._writer, context.check_running)
        self._given: Partitions = []
        self._group = Group(
            context.connection, "intake", list(decoders), own, self._given.extend, self._released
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

    def fetch(self) -> list[Message]:
        if not self._context.backlog:
            time.sleep(max(0.0, self._fetched_s + ROUND_S - time.monotonic()))
        messages = take(self._group.consumer, BATCH, WAIT_S)
        self._fetched_s = time.monotonic()
        return messages

    def process(self, messages: list[Message]) -> None:
        if self._given:
            self._look_for_losses()
        if errors := list(filter(Message.error, messages)):
            messages = list(filterfalse(Message.error, messages))
        for topic, run in groupby(messages, Message.topic):
            self._forwarder.take(list(run), self._decoders[topic or ""])
        with failing_if_permanent("write the input's events"):
            self._count(self._forwarder.finish())
        for message in errors:
            self._heed(message)
        self._advance()
        # Lag with nothing to read is an open transaction's, and no reason to put mining off.
        self._context.backlog = bool(messages) and self._lags.total() > BATCH

    def close(self) -> None:
        self._context.backlog = False
        try:
            self._group.consumer.close()
        finally:
            self._writer.close()

    def _look_for_losses(self) -> None:
        places = [(each.topic, each.partition) for each in self._given]
        for (topic, partition), gap in self._positions.missed(places).items():
            report_loss(self._context, f"{topic} [{partition}] starts {gap:,} offsets further on")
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

    def _count(self, tally: Tally) -> None:
        counters = {
            catalogue.MESSAGES: tally.messages,
            catalogue.SKIPPED: tally.skipped,
            catalogue.REJECTED: tally.rejected,
        }
        for metric, counts in counters.items():
            for label, number in counts.items():
                if number:
                    self._context.metrics.add(metric, number, label)
        for reason, number in tally.rejected.items():
            where, example = self._context.names.rejected, tally.examples[reason]
            log.warning(f"rejected %d messages as {reason} to %s: %s", number, where, example)
