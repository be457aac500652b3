"""Reads a shard's gauges. It walks every key, so only the shard's owner may call it, and rarely."""

from collections.abc import Iterator

from foreshock.findings import Finding
from foreshock_worker.monitoring import catalogue
from foreshock_worker.monitoring.metrics import Reading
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
        yield catalogue.LARGEST, (_subject(size.key, size.pool),), size.nodes
    for rule in forest.strongest(catalogue.TOP):
        labels = (_subject(rule["key"], rule.get("pool")), _arrow(rule)[:LONGEST_LABEL])
        yield catalogue.STRONGEST, labels, rule["confidence"]


def _subject(key: str | None, pool: str | None) -> str:
    name = f"pool {pool}" if key is None else key if pool is None else f"{key} in {pool}"
    return name[:LONGEST_LABEL]


def _arrow(rule: Finding) -> str:
    joint = ", " if rule["order"] == "serial" else " & "
    return f"{joint.join(rule['antecedent'])} => {joint.join(rule['consequent'])}"
