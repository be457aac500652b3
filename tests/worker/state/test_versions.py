"""A partition as each version stored it is restored, from a broker, by today's code."""

from pathlib import Path

import msgpack
import orjson
import pytest

from foreshock.settings import Settings, Watching
from foreshock_worker.kafka.embedded import embedded_broker
from foreshock_worker.kafka.published import OUTPUTS
from foreshock_worker.state.restore import Restorer
from foreshock_worker.state.shard import Shard
from tests.kafka.site import Site
from tests.worker.state import fixtures
from tests.worker.state.logs import batch, messages


def stored_topics(version):
    if version == "today":
        return fixtures.topics()
    files = Path(__file__).with_name(f"version-{version}").iterdir()
    return {file.stem: msgpack.unpackb(file.read_bytes()) for file in files}


def restored(topics):
    with embedded_broker() as address, Site(address) as site:
        for name, values in topics.items():
            site.create(topic := f"{site.name}.{name}")
            for value in values:
                key = orjson.loads(value)["id"] if name in OUTPUTS else None
                site.send_raw([value], topic, key=key, partition=0)
        return Restorer(site.cluster, 0).restore(
            Shard(Settings(), Watching()), fixtures.PARTITIONING
        )


@pytest.mark.parametrize("version", [2, "today"])
def test_a_restored_partition_repeats_nothing_and_its_open_warning_comes_true(version):
    shard = restored(stored_topics(version))

    assert {key: len(types) for key, _, types, _ in shard.forest.events()} == {"sw1": 32, "sw2": 31}
    changes = shard.forest.count(1) + shard.forest.review(1)
    assert {each.change for each in changes} <= {"updated"}
    assert not shard.take_outbox()
    at_ms = fixtures.NOW_MS + 2 * fixtures.LAG_MS
    shard.apply(*messages([batch([("sw2", "effect", at_ms)], at_ms)], shard.offset), at_ms)
    assert [(each.key, each.state) for each in shard.take_outbox().warnings] == [("sw2", "hit")]
