"""Snapshots as records: cut, put together, damaged, and left from earlier releases."""

import os
import random
from collections import Counter
from pathlib import Path
from types import SimpleNamespace
from zlib import crc32

import msgpack
import pytest
from confluent_kafka import Message
from msgspec.structs import replace

from foreshock.records import as_dicts
from foreshock.settings import Settings, Watching
from foreshock_worker.errors import UsageError
from foreshock_worker.kafka import positions, published
from foreshock_worker.kafka.routed import LARGEST_RECORD_BYTES
from foreshock_worker.kafka.versioned import Damaged
from foreshock_worker.state.records import FORMAT, Mark, Partitioning, Seal
from foreshock_worker.state.restore import load
from foreshock_worker.state.shard import Shard
from foreshock_worker.state.snapshot import CONTENTS_VERSION, StoredState, cut
from tests.kafka.mutation import ROUNDS, mutate_bytes, mutate_value
from tests.kafka.traffic import cascades
from tests.worker.state.logs import batch, messages

# Records as the first release wrote them. Never write these files again: add others.
VERSION_1 = Path(__file__).with_name("version-1")


def snapshot(values, offset=0):
    chunks = list(cut(values))
    seal = Seal(
        crc32(b"".join(chunk.data for chunk in chunks)), offset, {}, "same", CONTENTS_VERSION
    )
    return [FORMAT.pack(record) for record in (Partitioning(1, None), *chunks, seal)]


def restored(records, fingerprint="same", **settings):
    shard, stored = Shard(Settings(**settings), Watching()), StoredState.read(records)
    if fingerprint == "same":
        stored.seal = replace(stored.seal, fingerprint=shard.fingerprint)
    load(shard, stored)
    return shard


def mined(**settings):
    shard = Shard(Settings(**settings), Watching())
    events = cascades("sw1", start_ms=10**12) + cascades("sw2", start_ms=10**12)
    shard.apply(*messages([batch(events)]), now_ms=5)
    shard.take_outbox()
    shard.checkpoint(5, 1000)
    shard.report(shard.forest.count(5) + shard.forest.review(5), 5)
    shard.note("an id", SimpleNamespace(change="retired"), 7)
    return shard


def large(tag):
    return [tag, os.urandom(3 * LARGEST_RECORD_BYTES), "last"]


def test_a_value_larger_than_a_message_is_cut_and_put_together():
    values = large("only")
    records = snapshot(values)
    assert max(map(len, records)) < 1_000_000
    assert list(StoredState.read(records).values()) == values


def test_a_half_written_snapshot_is_never_loaded():
    old, new = snapshot(large("old"), 1), snapshot(large("new"), 2)
    for written in range(len(new)):
        assert next(StoredState.read(old + new[:written]).values()) == "old"
        assert next(StoredState.read(old + new[:written] + new).values()) == "new"
    for missing in range(1, len(new) - 1):
        assert StoredState.read(old + new[:missing] + new[missing + 1 :]).seal.routed_offset == 1


def test_the_mark_is_the_furthest_offset_committed():
    marks = [FORMAT.pack(Mark(offset, {})) for offset in (3, 9)]
    assert StoredState.read([marks[0], *snapshot([], 5)]).mark == 5
    assert StoredState.read([*snapshot([], 5), marks[1]]).mark == 9


def test_a_restored_shard_has_the_same_findings_and_nothing_to_announce():
    before = mined()
    after = restored(snapshot(before.dump()))
    assert after.forest.count(9) + after.forest.review(9) == []
    assert after.forest.findings() == before.forest.findings() != []
    assert after.retired_ms == {"an id": 7}


def test_a_tombstone_is_due_only_for_what_is_still_retired():
    shard = Shard(Settings(), Watching())
    for at_ms, id, change in [(1, "a", "retired"), (2, "b", "retired"), (3, "c", "retired")]:
        shard.report([SimpleNamespace(id=id, change=change)], at_ms)
    shard.report([SimpleNamespace(id="a", change="new")], 4)
    shard.queue_tombstones(retired_by_ms=2)
    assert shard.outbox.tombstones == [], "it would overtake the findings in the outbox"
    shard.outbox.findings.clear()
    shard.queue_tombstones(retired_by_ms=2)
    assert (shard.outbox.tombstones, list(shard.retired_ms)) == (["b"], ["c"])


@pytest.mark.parametrize("pool", [None, "all"])
def test_a_damaged_snapshot_is_refused_or_safe_to_mine(pool):
    rng, outcomes = random.Random(2), Counter()
    values = msgpack.unpackb(msgpack.packb(list(mined(pool=pool).dump())))
    for _ in range(ROUNDS):
        if rng.random() < 0.3:
            records = snapshot(values)
            at = rng.randrange(len(records))
            records[at] = mutate_bytes(rng, records[at])
        else:
            # With a good checksum, as if the writer had been at fault.
            damaged = mutate_value(rng, values)
            records = snapshot(damaged if isinstance(damaged, list) else [damaged])
        try:
            shard = restored(records, rng.choice(["same", "other"]), pool=pool)
        except (Damaged, UsageError):
            outcomes["refused"] += 1
        else:
            more = batch([("sw1", "cause", 10**12 + 10**8), ("sw2", "other", 10**12)])
            shard.apply(*messages([more], shard.offset), now_ms=9)
            shard.watch.advance(2 * 10**12)
            shard.forest.count(9), shard.forest.review(9), shard.take_outbox()
            outcomes["mined"] += 1
    assert min(outcomes["refused"], outcomes["mined"]) > ROUNDS / 100


def stored_values(name):
    return msgpack.unpackb((VERSION_1 / f"{name}.msgpack").read_bytes())


def test_records_of_version_1_restore_a_partition():
    stored = StoredState.read(stored_values("state"))
    assert (stored.partitionings, stored.seal.routed_offset, stored.mark) == (
        {Partitioning(8, None)},
        3,
        5,
    )
    shard = restored(stored_values("state"), "a later release")
    assert shard.retired_ms == {"an id": 7}
    for offset, value in enumerate(stored_values("routed"), shard.offset):
        shard.apply(Message("routed", 0, offset, value=value), now_ms=0)
    for value in stored_values("findings"):
        shard.forest.recall(published.decode_finding(Message(value=value)))

    changes = shard.forest.count(9) + shard.forest.review(9)

    assert [each for each in changes if each.change != "updated"] == []
    rules = [each for each in as_dicts(shard.forest.findings()) if each["kind"] == "rule"]
    assert [(each["key"], each["support"]) for each in rules] == [
        ("sw1", 8),
        ("sw2", 8),
        ("sw3", 8),
    ]


def test_a_position_of_version_1_opens():
    note = positions.FORMAT.unpack((VERSION_1 / "positions.msgpack").read_bytes())
    assert note == positions.Position("alarms", 3, 1234)
