"""Routing, and the records of the routed topic."""

import random
from collections import Counter

import msgpack
import pytest
from confluent_kafka import Message

from foreshock.settings import Settings, Watching
from foreshock_worker.errors import UsageError
from foreshock_worker.formats.events import Events
from foreshock_worker.kafka import routed
from foreshock_worker.kafka.routing import split
from foreshock_worker.kafka.versioned import Damaged
from foreshock_worker.state.shard import Shard
from tests.kafka.mutation import ROUNDS, mutate_bytes, mutate_value


def events_of(keys, pools=None):
    return Events(keys, [f"t{n % 3}" for n in range(len(keys))], list(range(len(keys))), pools)


def test_a_key_belongs_to_the_same_partition_in_every_release():
    parts = split(events_of(["sw1/eth7", "", "blåbær", "123456789"]), 8, None)
    assert {key: n for n, part in parts.items() for key in part.keys} == {
        "sw1/eth7": 7,
        "": 0,
        "blåbær": 4,
        "123456789": 6,
    }


def test_each_event_goes_to_one_partition_in_its_order():
    events = events_of([f"k{n % 37}" for n in range(500)])
    parts = split(events, 5, None).values()
    rows = [list(zip(part.times_ms, part.keys, part.types, strict=True)) for part in parts]
    assert all(each == sorted(each) for each in rows)
    everything = zip(events.times_ms, events.keys, events.types, strict=True)
    assert sorted(row for each in rows for row in each) == list(everything)


def test_keys_spread_evenly():
    parts = split(events_of([f"sw{n // 48}/eth{n % 48}" for n in range(8000)]), 8, None)
    assert all(900 < len(part) < 1100 for part in parts.values())


def test_a_pool_stays_on_one_partition():
    keys = [f"k{n}" for n in range(100)]
    assert list(split(events_of(keys), 8, "all")) == [0]
    parts = split(events_of(keys, [f"dc{n % 7}" for n in range(100)]), 8, "site").values()
    assert set(Counter(pool for part in parts for pool in set(part.pools)).values()) == {1}


def test_a_large_batch_is_cut_to_fit_the_message_limit():
    keys = ["k"] * 5000 + ["\N{COLLISION SYMBOL}" * 2040 + str(n) for n in range(300)]
    events = events_of(keys, keys)
    values = list(routed.pack(events, 1, 2))
    assert max(map(len, values)) <= routed.LARGEST_RECORD_BYTES
    batches = [routed.unpack(value).events for value in values]
    for column in ("keys", "types", "times_ms", "pools"):
        assert [x for batch in batches for x in getattr(batch, column)] == getattr(events, column)


def test_a_newer_format_is_refused_with_advice():
    with pytest.raises(UsageError, match="newer release"):
        routed.unpack(msgpack.packb([routed.FORMAT.version + 1, "anything"]))


@pytest.mark.parametrize("pool", [None, "site"])
def test_a_damaged_record_is_refused_or_safe_to_mine(pool):
    rng, outcomes = random.Random(1), Counter()
    sound = list(routed.pack(events_of(["a", "b"] * 6, pool and ["p"] * 12), 10**12, 10**12))
    sound += [routed.FORMAT.pack(kind(10**12)) for kind in (routed.Sweep, routed.Tick)]
    for _ in range(ROUNDS):
        value = rng.choices(sound, [18, 1, 1])[0]
        if rng.random() < 0.5:
            value = mutate_bytes(rng, value)
        else:
            value = msgpack.packb(mutate_value(rng, msgpack.unpackb(value)))
        shard = Shard(Settings(pool=pool, min_support=2, horizon_ms=10**9), Watching())
        try:
            shard.apply(Message("t", 0, 0, value=value, timestamp=(1, 0)), now_ms=0)
        except (Damaged, UsageError):
            outcomes["refused"] += 1
        else:
            shard.report(shard.forest.count(0) + shard.forest.review(0), 0)
            shard.take_outbox()
            outcomes["mined"] += 1
    assert min(outcomes["refused"], outcomes["mined"]) > ROUNDS / 100
