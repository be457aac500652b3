"""Reads a Kafka key, so that one device is one key however its producer writes it."""

import re
from typing import Any

from foreshock_worker.formats.fields import remember
from foreshock_worker.formats.rejection import Rejection
from foreshock_worker.formats.schemas.framing import ID_END, KEY_HEADER, Framing, header_of
from foreshock_worker.formats.schemas.json import loads, without_envelope
from foreshock_worker.formats.settings import Input

# The sizes that Kafka's IntegerSerializer and LongSerializer write.
INTEGER_BYTES = (4, 8)
UUID_BYTES = 16


class KeyDecoder:
    def __init__(self, given: Input) -> None:
        self._framing = Framing(given, KEY_HEADER)
        self._known: dict[bytes, Any] = {}

    def read(self, message: Any) -> Any:
        """Text, a number or an object, or None. Other bytes are given in hexadecimal."""
        key = message.key()
        if not key:
            return None
        if self._framing.has_registry and header_of(message, KEY_HEADER):
            return self._framing.parse(key, message)
        value = self._known.get(key)
        if value is None:
            value = self._decoded(key, message)
            remember(self._known, key, value)
        return value

    def _decoded(self, key: bytes, message: Any) -> Any:
        may_be_integer = len(key) in INTEGER_BYTES
        # No schema has the id 0, with which a small integer starts.
        if key[0] == 0 and len(key) > ID_END and any(key[:ID_END]):
            try:
                return self._framed(key, message)
            except Rejection:
                if not (may_be_integer or len(key) == UUID_BYTES):
                    raise
        elif (text := _text(key)) is not None:
            return _unquoted(text)
        return int.from_bytes(key, signed=True) if may_be_integer else key.hex()

    def _framed(self, key: bytes, message: Any) -> Any:
        """Without a registry, text in Avro or JSON can still be told by its look."""
        body = key[ID_END:]
        if not self._framing.has_registry:
            is_avro_text = body[0] == 2 * (len(body) - 1)
            if is_avro_text and not (body[0] == body[-1] == ord('"')) and (text := _text(body[1:])):
                return text
            if body[0] in b'"{' and (text := _text(body)):
                return _unquoted(text)
        return self._framing.parse(key, message)


def _text(key: bytes) -> str | None:
    try:
        text = key.decode()
    except UnicodeDecodeError:
        return None
    # Binary keys have control characters. One that has none is as good a name as text.
    if len(key) in INTEGER_BYTES:
        return text if text.isprintable() else None
    return None if re.search(r"[\0-\x08\x0e-\x1f]", text.rstrip("\0")) else text


def _unquoted(text: str) -> Any:
    """JSON producers quote a key, and Kafka Connect wraps it in an object."""
    if text[0] in '"{':
        try:
            return without_envelope(loads(text), keep=False)
        except Rejection:
            pass
    return text
