"""Turns batches of Kafka messages into events. A message is taken whole or not at all."""

from dataclasses import dataclass, field
from typing import Any

from foreshock_worker.formats.events import Events
from foreshock_worker.formats.fields import HEADER
from foreshock_worker.formats.layout import Layout
from foreshock_worker.formats.mapper import Mapper
from foreshock_worker.formats.payloads import parser_of, unparsed
from foreshock_worker.formats.rejection import LARGEST_MESSAGE_BYTES, Rejection


@dataclass
class Outcome:
    """What gave no event: messages with their reason and detail, and counts of the rest."""

    rejected: list[tuple[Any, str, str]] = field(default_factory=list)
    null: int = 0
    filtered: int = 0
    ignored: int = 0


class Decoder:
    """Reads the messages of the topics that share a layout. Not for two threads at once."""

    def __init__(self, layout: Layout) -> None:
        self.format = layout.input.input_format or "json"
        self.parse = parser_of(self.format)
        self.mapper = Mapper(layout)
        self.typed_by_header = HEADER in (layout.type or "")

    def decode_batch(self, messages: list[Any], events: Events, latest_ms: int) -> Outcome:
        """Append the messages' events. One that is later than `latest_ms` is in the future."""
        outcome = Outcome()
        mapper = self.mapper
        mapper.start(events, latest_ms)
        for message in messages:
            size, filtered, ignored = len(mapper.keys), mapper.filtered, mapper.ignored
            try:
                payload = message.value()
                if payload is not None and len(payload) > LARGEST_MESSAGE_BYTES:
                    raise Rejection("too_large", f"over {LARGEST_MESSAGE_BYTES:,} bytes")
                if self.typed_by_header and self._has_type_header(message):
                    mapper.add(self._optional_object(payload), message)
                elif payload is None:
                    outcome.null += 1
                else:
                    mapper.add(self._parsed(payload), message)
            except Rejection as rejection:
                events.truncate(size)
                mapper.filtered, mapper.ignored = filtered, ignored
                outcome.rejected.append((message, rejection.reason, rejection.detail))
        outcome.filtered, outcome.ignored = mapper.filtered, mapper.ignored
        return outcome

    def _parsed(self, payload: bytes) -> Any:
        try:
            return self.parse(payload)
        except ValueError as error:
            raise unparsed(payload, self.format, error) from None

    def _has_type_header(self, message: Any) -> bool:
        named_by = self.mapper.type
        return named_by is not None and named_by.find(None, None, message) is not None

    def _optional_object(self, payload: bytes | None) -> Any:
        """When headers describe the event, as for CloudEvents, the payload may be anything."""
        try:
            document = self.parse(payload or b"")
        except ValueError:
            return {}
        return document if type(document) is dict else {}
