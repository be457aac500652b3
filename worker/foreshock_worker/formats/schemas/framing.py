"""Confluent's wire format: a payload names its schema in its first bytes, or in a header.

The name is a zero and a four-byte id, or a one and a sixteen-byte GUID.
"""

from collections.abc import Callable
from typing import Any

from foreshock_worker.errors import UsageError
from foreshock_worker.formats.catalogue import needing
from foreshock_worker.formats.fields import headers_of
from foreshock_worker.formats.protocol import Format
from foreshock_worker.formats.rejection import Rejection
from foreshock_worker.formats.schemas.json import loads
from foreshock_worker.formats.settings import Input
from foreshock_worker.formats.shape import Shape
from foreshock_worker.formats.unparsed import unparsed

ID_END, GUID_END = 5, 17
KEY_HEADER, VALUE_HEADER = "__key_schema_id", "__value_schema_id"
MOST_SCHEMAS = 1000


class Framing:
    """Reads the keys, or the values, of a topic by whatever kind of schema each one names."""

    def __init__(self, given: Input, header: str) -> None:
        self.header = header
        self.format = given.input_format or "json"
        self.registry: Any = None
        self.has_registry = bool(given.schema_registry)
        if self.has_registry:
            with needing("registry"):
                from foreshock_worker.formats.schemas.registry import SchemaRegistry
            self.registry = SchemaRegistry(given, "key" if header == KEY_HEADER else "value")
        # How to read what follows each name that has been seen.
        self.readers: dict[bytes, Callable[[bytes, int], Any]] = {}

    def frames(self, payload: bytes, message: Any) -> bool:
        return (len(payload) > ID_END and payload[0] == 0) or bool(header_of(message, self.header))

    def parse(self, payload: bytes, message: Any) -> Any:
        # Nearly every payload starts with an id that has been seen, and needs no look at headers.
        read = self.readers.get(payload[:ID_END])
        if read is not None:
            return read(payload, ID_END)
        if in_header := header_of(message, self.header):
            payload = in_header + payload
        end = GUID_END if payload and payload[0] == 1 else ID_END
        if len(payload) < end or payload[0] > 1:
            cause = "it names no schema; if none of the messages do, give --schema-file"
            raise unparsed(payload, self.format, ValueError(cause))
        name = payload[:end]
        read = self.readers.get(name)
        if read is None:
            if not self.has_registry:
                return _as_json(name, payload[end:])
            read = self.registry.reader(name, None if message is None else message.topic())
            if len(self.readers) >= MOST_SCHEMAS:
                self.readers.clear()
            self.readers[name] = read
        return read(payload, end)


def header_of(message: Any, name: str) -> Any:
    """The value of a message's header, or None."""
    headers = None if message is None else headers_of(message)
    return dict(headers).get(name) if headers else None


def _as_json(name: bytes, body: bytes) -> Any:
    """A JSON Schema is not needed to read what it describes."""
    if body.lstrip()[:1] in (b"{", b"["):
        return loads(body)
    schema = int.from_bytes(name[1:]) if len(name) == ID_END else name[1:].hex()
    detail = f"this is Schema Registry framing (schema {schema}); set --schema-registry"
    raise Rejection("wrong_encoding", detail)


class SchemaFormat(Format):
    """A format that cannot be read without a schema. `from_file` reads the `schema-file`."""

    def __init__(
        self, shape: Shape, from_file: Callable[[str], Callable[[bytes], Any]] | None
    ) -> None:
        super().__init__(shape)
        given = shape.input
        self.framing = Framing(given, VALUE_HEADER)
        self.read_bare = None
        if from_file and given.schema_file:
            try:
                self.read_bare = from_file(given.schema_file)
            except (OSError, Rejection) as error:
                cause = error.strerror if isinstance(error, OSError) else error.detail
                raise UsageError(f"schema-file: {given.schema_file}: {cause}") from None
        elif from_file and not given.schema_registry:
            raise UsageError(f"{shape.format} needs a schema: --schema-registry or --schema-file")

    def parse(self, payload: Any, message: Any) -> Any:
        if self.read_bare is None:
            return self.framing.parse(payload, message)
        return self.read_bare(payload)
