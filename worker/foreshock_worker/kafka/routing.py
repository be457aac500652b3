"""Decides which routed partition owns an event. Stored state depends on this never changing."""

from typing import TypeVar
from zlib import crc32

from foreshock_worker.decoding.events import Events

T = TypeVar("T")


def split(events: Events, partitions: int, pool: str | None) -> dict[int, Events]:
    """Group events by the CRC-32 of their key or, so that a pool stays whole, of their pool."""
    if pool == "all":
        return {0: events} if events.keys else {}
    owners = events.keys if events.pools is None else events.pools
    places = _places(owners, partitions)
    return {
        partition: Events(
            _pick(events.keys, indexes),
            _pick(events.types, indexes),
            _pick(events.times_ms, indexes),
            None if events.pools is None else _pick(events.pools, indexes),
        )
        for partition, indexes in enumerate(places)
        if indexes
    }


def _places(owners: list[str], partitions: int) -> list[list[int]]:
    places: list[list[int]] = [[] for _ in range(partitions)]
    known: dict[str, list[int]] = {}
    for index, owner in enumerate(owners):
        place = known.get(owner)
        if place is None:
            place = known[owner] = places[crc32(owner.encode()) % partitions]
        place.append(index)
    return places


def _pick(column: list[T], indexes: list[int]) -> list[T]:
    return [column[index] for index in indexes]
