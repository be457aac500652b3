"""Reads a shard's gauges. It walks every key, so only the shard's owner may call it, and rarely."""

from collections.abc import Iterator

from foreshock.records import as_dicts
from foreshock_worker.monitoring import catalogue
from foreshock_worker.monitoring.metrics import Reading
from foreshock_worker.output import wording
from foreshock_worker.state.shard import Shard

LONGEST_LABEL = 200


def figures_of(shard: Shard, partition: int) -> Iterator[Reading]:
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
    for size in forest.largest(catalogue.TOP):
        place = wording.place({"key": size.key, "pool": size.pool})
        yield catalogue.LARGEST, (place[:LONGEST_LABEL],), size.nodes
    for rule in as_dicts(forest.strongest(catalogue.TOP)):
        labels = (wording.place(rule)[:LONGEST_LABEL], wording.pattern(rule)[:LONGEST_LABEL])
        yield catalogue.STRONGEST, labels, rule["confidence"]
