"""The records of NAME.state, and how a snapshot is cut into them and put together again.

A partition of the topic reads: Layout, Chunk ... Chunk, Seal, then a Mark for each later commit.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from zlib import crc32

import msgpack

from foreshock_worker.kafka.routed import LARGEST_RECORD_BYTES
from foreshock_worker.kafka.versioned import Format


class Layout(NamedTuple):
    """What decides which partition holds a key."""

    partitions: int
    pool: str | None


class Chunk(NamedTuple):
    """A piece of a stream of msgpack values. Number 0 starts a snapshot."""

    number: int
    data: bytes


class Seal(NamedTuple):
    """Ends a snapshot, which holds all that came of the routed and findings records before these
    offsets, under the mining settings that `fingerprint` stands for."""

    checksum: int
    routed_offset: int
    findings_offset: int
    fingerprint: str


class Mark(NamedTuple):
    """The findings committed with this came of the routed records before the offset."""

    routed_offset: int


Record = Layout | Chunk | Seal | Mark
FORMAT: Format[Record] = Format("state", 1, [Layout, Chunk, Seal, Mark])


def cut(values: Iterable[Any]) -> Iterator[Chunk]:
    packer, pending, number = msgpack.Packer(), bytearray(), 0
    for value in values:
        pending += packer.pack(value)
        while len(pending) > LARGEST_RECORD_BYTES:
            yield Chunk(number, bytes(pending[:LARGEST_RECORD_BYTES]))
            del pending[:LARGEST_RECORD_BYTES]
            number += 1
    yield Chunk(number, bytes(pending))


@dataclass
class Stored:
    """What a partition of the state topic comes to: its last whole snapshot, and its last mark."""

    seal: Seal = field(default_factory=lambda: Seal(0, 0, 0, ""))
    chunks: list[bytes] = field(default_factory=list)
    mark: int = 0
    layouts: set[Layout] = field(default_factory=set)

    @classmethod
    def read(cls, values: Iterable[bytes | None]) -> "Stored":
        stored = cls()
        chunks: list[bytes] = []
        checksum = 0
        for record in map(FORMAT.unpack, values):
            match record:
                case Layout():
                    stored.layouts.add(record)
                case Chunk(number, data):
                    if number == 0:
                        chunks, checksum = [], 0
                    chunks.append(data)
                    checksum = crc32(data, checksum)
                case Seal():
                    if chunks and record.checksum == checksum:
                        stored.seal, stored.chunks = record, chunks
                    stored.mark, chunks = max(stored.mark, record.routed_offset), []
                case Mark(routed_offset):
                    stored.mark = max(stored.mark, routed_offset)
        return stored

    def values(self) -> Iterator[Any]:
        """The snapshot's values. Each chunk is let go once it has been read."""
        unpacker = msgpack.Unpacker(max_buffer_size=2**31 - 1, strict_map_key=False)
        while self.chunks:
            unpacker.feed(self.chunks.pop(0))
            yield from unpacker
