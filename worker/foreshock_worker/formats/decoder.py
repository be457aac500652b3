"""Turns batches of Kafka messages into events. A message is taken whole or not at all."""

from dataclasses import dataclass, field
from typing import Any

from foreshock_worker.formats.events import Events
from foreshock_worker.formats.fields import HEADER
from foreshock_worker.formats.keys import KeyDecoder
from foreshock_worker.formats.mapper import Mapper
from foreshock_worker.formats.protocol import open_format
from foreshock_worker.formats.rejection import LARGEST_MESSAGE_BYTES, Rejection, Unavailable
from foreshock_worker.formats.shape import Shape
from foreshock_worker.formats.sink import ALL_TIME, Sampled, Sink
from foreshock_worker.formats.times import TimeReader


@dataclass
class Outcome:
    """What gave no event: messages with their reason and detail, and counts of the rest."""

    rejected: list[tuple[Any, str, str]] = field(default_factory=list)
    null: int = 0
    filtered: int = 0
    ignored: int = 0
    # If a sample was asked for: the first events with all their fields, and each template's text.
    sample: list[Sampled] = field(default_factory=list)
    originals: dict[str, str] = field(default_factory=dict)


class Decoder:
    """Reads the messages of the topics that share a shape. Not for two threads at once."""

    def __init__(self, shape: Shape) -> None:
        self.shape = shape
        self.format = open_format(shape)
        self.mapper = Mapper(shape, TimeReader(shape.input), KeyDecoder(shape.input).read)
        self.typed_by_header = HEADER in (shape.type or "")

    def decode_batch(
        self, messages: list[Any], events: Events, latest_ms: int, sample_size: int = 0
    ) -> Outcome:
        """Append the messages' events. One that is later than `latest_ms` is in the future.

        After Unavailable, `events` is as it was, and the same messages can be given again.
        """
        sink, start = Sink(events, ALL_TIME[0], latest_ms, sample_size), len(events)
        rejected = []
        for message in messages:
            size, filtered, ignored = len(sink.keys), sink.filtered, sink.ignored
            try:
                self.mapper.add(self._document(message), message, sink)
            except Rejection as rejection:
                events.truncate(size)
                sink.filtered, sink.ignored = filtered, ignored
                rejected.append((message, rejection.reason, rejection.detail))
            except Unavailable:
                events.truncate(start)
                raise
        return Outcome(
            rejected, sink.null, sink.filtered, sink.ignored, sink.sample, sink.originals
        )

    def _document(self, message: Any) -> Any:
        payload = message.value()
        if payload is not None and len(payload) > LARGEST_MESSAGE_BYTES:
            raise Rejection("too_large", f"over {LARGEST_MESSAGE_BYTES:,} bytes")
        if self.typed_by_header and self._has_type_header(message):
            return self._optional_object(payload, message)
        return None if payload is None else self.format.parse(payload, message)

    def _has_type_header(self, message: Any) -> bool:
        named_by = self.mapper.type
        return named_by is not None and named_by.find(None, None, message) is not None

    def _optional_object(self, payload: bytes | None, message: Any) -> Any:
        """When headers describe the event, as for CloudEvents, the payload may be anything."""
        try:
            document = self.format.parse(payload or b"", message)
        except Rejection:
            return {}
        return document if type(document) is dict else {}
