"""Turns input messages into routed batches and rejections. The intake and `retry` both use it."""

from collections import Counter
from dataclasses import dataclass, field

from confluent_kafka import Message

from foreshock_worker.agents.context import Context
from foreshock_worker.clock import now_ms
from foreshock_worker.formats.decoder import Decoder
from foreshock_worker.formats.events import Events
from foreshock_worker.formats.rejection import furthest_ahead_ms
from foreshock_worker.kafka import clients, rejected, routed
from foreshock_worker.kafka.routing import split
from foreshock_worker.kafka.topics import settings_of
from foreshock_worker.kafka.writing import Writer


@dataclass
class Tally:
    """What became of the messages forwarded."""

    events: int = 0
    messages: Counter[str] = field(default_factory=Counter)
    skipped: Counter[str] = field(default_factory=Counter)
    rejected: Counter[str] = field(default_factory=Counter)
    # For each reason, the detail of one message that was rejected for it.
    examples: dict[str, str] = field(default_factory=dict)


class Forwarder:
    """Call `take` for each run of messages, then `finish`. Only then may offsets be committed."""

    def __init__(self, context: Context, writer: Writer) -> None:
        self._context = context
        self._writer = writer
        self._lead_ms = furthest_ahead_ms(context.settings.horizon_ms)
        self._limit_bytes = _largest_rejection(context)
        self._events, self._tally, self._sent_ms = Events(), Tally(), now_ms()

    def take(self, messages: list[Message], decoder: Decoder) -> None:
        """The messages are from one topic."""
        tally, arrived_ms = self._tally, now_ms()
        stamp_ms = messages[0].timestamp()[1]
        oldest_ms = min(self._sent_ms, arrived_ms) if tally.messages else arrived_ms
        self._sent_ms = stamp_ms if 0 <= stamp_ms < oldest_ms else oldest_ms
        outcome = decoder.decode_batch(messages, self._events, arrived_ms + self._lead_ms)
        tally.messages[messages[0].topic() or ""] += len(messages)
        tally.skipped.update(null=outcome.null, filtered=outcome.filtered, ignored=outcome.ignored)
        for message, reason, detail in outcome.rejected:
            self._reject(message, reason, detail)

    def _reject(self, message: Message, reason: str, detail: str) -> None:
        record = rejected.of_message(message, reason, detail, self._limit_bytes)
        self._writer.send(self._context.names.rejected, **record)
        self._tally.rejected[reason] += 1
        self._tally.examples.setdefault(reason, detail)

    def finish(self) -> Tally:
        """Route what was taken, and wait until the broker has it all."""
        events, tally, arrived_ms = self._events, self._tally, now_ms()
        self._events, self._tally = Events(), Tally()
        for partition, part in split(events, *self._context.layout).items():
            for value in routed.pack(part, arrived_ms, self._sent_ms):
                self._writer.send(self._context.names.routed, value=value, partition=partition)
        self._writer.drain()
        tally.events = len(events)
        return tally


def _largest_rejection(context: Context) -> int:
    ours = context.connection.properties.get("message.max.bytes", clients.LARGEST_MESSAGE_BYTES)
    if context.cluster.embedded:
        return int(ours)
    theirs = settings_of(context.cluster, context.names.rejected)["max.message.bytes"]
    return min(int(ours), int(theirs))
