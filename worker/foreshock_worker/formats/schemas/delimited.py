"""Reads binary records that each follow their size, and trusts no size."""

from collections.abc import Callable, Iterator
from typing import BinaryIO

from foreshock_worker.errors import UsageError
from foreshock_worker.formats.rejection import LARGEST_MESSAGE_BYTES, LARGEST_RECORD_BYTES

LONGEST_VARINT = 10


def delimited(stream: BinaryIO, read_size: Callable[[BinaryIO], int | None]) -> Iterator[bytes]:
    while (size := read_size(stream)) is not None:
        yield exactly(stream, size, LARGEST_MESSAGE_BYTES)


def exactly(stream: BinaryIO, size: int, most: int = LARGEST_RECORD_BYTES) -> bytes:
    if not 0 <= size <= most:
        raise UsageError(f"a record claims {size:,} bytes, and the limit is {most >> 20} MiB")
    data = stream.read(size)
    if len(data) < size:
        raise UsageError("the last record does not end; is the file cut short?")
    return data


def four_byte_size(stream: BinaryIO) -> int | None:
    first = stream.read(1)
    return int.from_bytes(first + exactly(stream, 3)) if first else None


def varint_size(stream: BinaryIO) -> int | None:
    """Seven bits from each byte, the lowest first. None at the end of the stream."""
    byte, number = stream.read(1), 0
    if not byte:
        return None
    for place in range(LONGEST_VARINT):
        number |= (byte[0] & 0x7F) << 7 * place
        if byte[0] < 0x80:
            return number
        byte = exactly(stream, 1)
    raise UsageError("a record's size is damaged")
