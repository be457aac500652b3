"""Every key's timeline and every pool, made as they appear."""

from collections.abc import Iterator

from foreshock.onsets.pool import Pool
from foreshock.onsets.timeline import Timeline
from foreshock.topology import Topology


class Fleet:
    def __init__(self, pool_setting: str | None) -> None:
        self.pool_setting = pool_setting
        self.topology: Topology | None = None
        # With no pool, the keys are here. Otherwise each is in its pool.
        self.keys: dict[str, Timeline] = {}
        self.pools: dict[str, Pool] = {}

    def timeline(self, key: str, pool_name: str | None) -> Timeline:
        pool = self.pool(pool_name)
        timeline = (self.keys if pool is None else pool.keys).get(key)
        if timeline is None and pool is None:
            timeline = self.keys[key] = Timeline(key, None)
        elif timeline is None and pool is not None:
            timeline = Timeline(key, pool.name)
            pool.join(timeline)
        assert timeline is not None
        return timeline

    def pool(self, name: str | None) -> Pool | None:
        if self.pool_setting is None:
            return None
        name = name or "all"
        pool = self.pools.get(name)
        if pool is None:
            pool = self.pools[name] = Pool(name, self.topology)
        return pool

    def pool_of(self, timeline: Timeline) -> Pool | None:
        return self.pool(timeline.pool)

    def timelines(self) -> Iterator[Timeline]:
        yield from self.keys.values()
        for pool in self.pools.values():
            yield from pool.members

    def set_topology(self, topology: Topology | None) -> None:
        self.topology = topology
        for pool in self.pools.values():
            pool.rearrange(pool.members, topology)

    def drop(self, leaving: set[Timeline]) -> None:
        for timeline in leaving:
            self.keys.pop(timeline.key, None)
        for name in {timeline.pool for timeline in leaving if timeline.pool is not None}:
            pool = self.pools[name]
            pool.rearrange([each for each in pool.members if each not in leaving], self.topology)
            if not pool.members:
                del self.pools[name]
