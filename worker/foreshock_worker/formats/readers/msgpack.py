"""msgpack: a message, or a file with one value after another."""

from collections.abc import Iterator
from typing import Any

import msgpack

from foreshock_worker.errors import UsageError
from foreshock_worker.formats.protocol import File, Format, Mappers, read_documents
from foreshock_worker.formats.rejection import LARGEST_MESSAGE_BYTES
from foreshock_worker.formats.sink import Sink
from foreshock_worker.formats.unparsed import MSGPACK_LIMITS, unparsed

PIECE = 1 << 16


class Msgpack(Format):
    def parse(self, payload: Any, message: Any) -> Any:
        try:
            return msgpack.unpackb(payload, **MSGPACK_LIMITS)
        except ValueError as error:
            raise unparsed(payload, "msgpack", error) from None

    def read(self, file: File, mappers: Mappers, sink: Sink) -> None:
        read_documents(_values(file), mappers(), sink)


def _values(file: File) -> Iterator[tuple[int, Any]]:
    """Each value with its number."""
    unpacker, stream = msgpack.Unpacker(**MSGPACK_LIMITS), file.binary()
    number = fed = parsed = 0
    while piece := stream.read(PIECE):
        unpacker.feed(piece)
        fed += len(piece)
        try:
            for value in unpacker:
                number, parsed = number + 1, unpacker.tell()
                yield number, value
        except ValueError as error:
            detail = unparsed(piece, "msgpack", error).detail
            raise UsageError(f"record {number + 1}: {detail}") from None
        if fed - parsed > LARGEST_MESSAGE_BYTES:
            limit = f"{LARGEST_MESSAGE_BYTES >> 20} MiB"
            raise UsageError(f"record {number + 1} is over the limit of {limit}")
    if parsed < fed:
        raise UsageError(f"record {number + 1} does not end; is the file cut short?")
