"""The intake's loops over single events: which partition owns each, and a number for each name.

Stored state depends on a key's partition never changing.
"""

from typing import TypeVar
from zlib import crc32

from foreshock_worker.formats.events import Events

T = TypeVar("T")


def split(events: Events, partitions: int, pool: str | None) -> dict[int, Events]:
    """Group events by the CRC-32 of their key or, so that a pool stays whole, of their pool."""
    if pool == "all":
        return {0: events} if events.keys else {}
    keys, types, times_ms, pools = events.keys, events.types, events.times_ms, events.pools
    owners, numbers = numbered(keys if pools is None else pools)
    homes = [crc32(owner.encode()) % partitions for owner in owners]
    places: list[list[int]] = [[] for _ in range(partitions)]
    for i in range(len(numbers)):
        place = places[homes[numbers[i]]]
        place.append(i)
    parts = {}
    for partition, place in enumerate(places):
        if place:
            columns = _pick(keys, place), _pick(types, place), _pick(times_ms, place)
            parts[partition] = Events(*columns, None if pools is None else _pick(pools, place))
    return parts


def numbered(column: list[str]) -> tuple[list[str], list[int]]:
    """The names in a column, each once, and each item's place among them."""
    known: dict[str, int] = {}
    numbers = []
    for name in column:
        number = known.get(name)
        if number is None:
            number = known[name] = len(known)
        numbers.append(number)
    return list(known), numbers


def _pick(column: list[T], indexes: list[int]) -> list[T]:
    return [column[i] for i in indexes]
