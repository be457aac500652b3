"""A snapshot: a stream of values, cut into chunks and put together again.

Each value is a pair: the name of a part of the shard, and one of that part's records.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any
from zlib import crc32

import msgpack

from foreshock_worker.kafka.routed import LARGEST_RECORD_BYTES
from foreshock_worker.state.records import FORMAT, Chunk, Mark, Partitioning, Seal

CONTENTS_VERSION = 2

Value = tuple[str, Any]


def cut(values: Iterable[Value]) -> Iterator[Chunk]:
    packer, pending, number = msgpack.Packer(), bytearray(), 0
    for value in values:
        pending += packer.pack(value)
        while len(pending) > LARGEST_RECORD_BYTES:
            yield Chunk(number, bytes(pending[:LARGEST_RECORD_BYTES]))
            del pending[:LARGEST_RECORD_BYTES]
            number += 1
    yield Chunk(number, bytes(pending))


@dataclass
class StoredState:
    """What a partition of the state topic comes to: its last whole snapshot, and its marks."""

    seal: Seal = field(default_factory=lambda: Seal(0, 0, {}, "", CONTENTS_VERSION))
    chunks: deque[bytes] = field(default_factory=deque)
    mark: int = 0
    admitted: dict[int, int] = field(default_factory=dict)
    partitionings: set[Partitioning] = field(default_factory=set)

    @classmethod
    def read(cls, values: Iterable[bytes | None]) -> "StoredState":
        stored = cls()
        chunks: deque[bytes] = deque()
        checksum = 0
        for record in map(FORMAT.unpack, values):
            match record:
                case Partitioning():
                    stored.partitionings.add(record)
                case Chunk(number, data):
                    if number == 0:
                        chunks, checksum = deque(), 0
                    chunks.append(data)
                    checksum = crc32(data, checksum)
                case Seal():
                    if chunks and record.checksum == checksum:
                        stored.seal, stored.chunks = record, chunks
                    stored.mark, chunks = max(stored.mark, record.routed_offset), deque()
                case Mark(routed_offset, admitted):
                    stored.mark = max(stored.mark, routed_offset)
                    stored.admitted |= admitted
        return stored

    def values(self) -> Iterator[Value]:
        """The snapshot's values, in today's version. Each chunk is let go once it has been read."""
        return _from_version_1(self._unpack()) if self.seal.contents == 1 else self._unpack()

    def _unpack(self) -> Iterator[Any]:
        unpacker = msgpack.Unpacker(max_buffer_size=2**31 - 1, strict_map_key=False)
        while self.chunks:
            unpacker.feed(self.chunks.popleft())
            yield from unpacker


def _from_version_1(values: Iterator[Any]) -> Iterator[Value]:
    """The parts had no names: one list of retired findings, and then the forest's records."""
    for retired in next(values, []):
        yield "retired", retired
    for record in values:
        yield "forest", record
