"""Which keys are neighbours, so that a fault on one can explain alarms on another."""

from collections.abc import Iterable, Mapping
from hashlib import blake2b
from typing import NamedTuple

from orjson import dumps

# The value of the `topology` setting that makes all keys of a pool neighbours.
WHOLE_POOL = "pool"


class Misfits(NamedTuple):
    """Where a topology and the keys that were seen do not agree."""

    unknown_keys: list[str]
    crossing_links: list[tuple[str, str]]


class Topology:
    """Undirected links between keys. A link counts only where both ends are in one pool."""

    def __init__(self, links: Iterable[tuple[str, str]] = (), whole_pool: bool = False) -> None:
        self.whole_pool = whole_pool
        ends: dict[str, set[str]] = {}
        for one, other in links:
            ends.setdefault(one, set()).add(other)
            ends.setdefault(other, set()).add(one)
        self._neighbours = {key: tuple(sorted(ends[key] - {key})) for key in sorted(ends)}

    def neighbours(self, key: str) -> tuple[str, ...]:
        """In order of name. With `whole_pool` they are not listed: every other key is one."""
        return self._neighbours.get(key, ())

    def fingerprint(self) -> str:
        """The same for the same links, however they were written down."""
        return blake2b(dumps([self.whole_pool, self._neighbours]), digest_size=8).hexdigest()

    def misfits(self, keys: Iterable[tuple[str, str | None]]) -> Misfits:
        """Of keys with their pools: those that it lacks, and links whose ends share no pool."""
        if self.whole_pool:
            return Misfits([], [])
        pools: dict[str, set[str | None]] = {}
        for key, pool in keys:
            pools.setdefault(key, set()).add(pool)
        return Misfits(sorted(pools.keys() - self._neighbours.keys()), self._crossing(pools))

    def _crossing(self, pools: Mapping[str, set[str | None]]) -> list[tuple[str, str]]:
        return [
            (key, other)
            for key, others in self._neighbours.items()
            if key in pools
            for other in others
            if key < other and other in pools and pools[key].isdisjoint(pools[other])
        ]
