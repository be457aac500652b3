"""A shard's gauges. Reading them walks every key, so a scrape gets a copy made earlier."""

import time
from collections.abc import Iterator
from statistics import median

from foreshock.records import as_dicts
from foreshock_worker.monitoring import catalogue
from foreshock_worker.monitoring.metrics import Reading
from foreshock_worker.output import wording
from foreshock_worker.state.shard import Shard

LONGEST_LABEL = 200
# Reading the gauges gets this share of the time, between these pauses.
SHARE = 0.002
PAUSE_S = (1.0, 15.0)


class Gauges:
    """Only the thread that has the shard may refresh them. Any may take `readings`."""

    def __init__(self, partition: int) -> None:
        self.readings: list[Reading] = []
        self._partition = partition
        self._read_at: object = None
        self._due_s = 0.0

    def refresh(self, shard: Shard, version: object) -> None:
        """`version` is anything that differs whenever the shard may have changed."""
        if version != self._read_at and time.monotonic() >= self._due_s:
            started_s = time.thread_time()
            self.readings, self._read_at = list(readings_of(shard, self._partition)), version
            pause_s = median([(time.thread_time() - started_s) / SHARE, *PAUSE_S])
            self._due_s = time.monotonic() + pause_s


def readings_of(shard: Shard, partition: int) -> Iterator[Reading]:
    forest, label = shard.forest, str(partition)
    stats = forest.stats()
    yield catalogue.KEYS, (label,), stats.keys
    yield catalogue.HISTORY, (label,), stats.events
    yield catalogue.NODES, (label,), stats.nodes
    yield catalogue.SHORTENED, (label,), stats.shortened
    yield catalogue.STATE, (label,), shard.snapshot_bytes
    yield catalogue.LOG, (label,), shard.log_bytes
    yield catalogue.LIVE, (label, "episode"), stats.live_episodes
    yield catalogue.LIVE, (label, "rule"), stats.live_rules
    yield catalogue.LIVE, (label, "group"), stats.live_groups
    yield catalogue.OPEN_WARNINGS, (label,), shard.watch.open_warnings
    yield catalogue.OPEN_INCIDENTS, (label,), shard.watch.open_incidents
    for size in forest.largest(catalogue.TOP):
        place = wording.place({"key": size.key, "pool": size.pool})
        yield catalogue.LARGEST, (place[:LONGEST_LABEL],), size.nodes
    for rule in as_dicts(forest.strongest(catalogue.TOP)):
        labels = (wording.place(rule)[:LONGEST_LABEL], wording.pattern(rule)[:LONGEST_LABEL])
        yield catalogue.STRONGEST, labels, rule["confidence"]
