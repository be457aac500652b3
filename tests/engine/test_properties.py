"""The engine against the oracle, under any arrival order, repeats, batch sizes and settings."""

import random
from collections import defaultdict
from datetime import datetime
from math import inf

import msgpack
import msgspec
import pytest

from foreshock import Miner
from foreshock.forest import Forest
from foreshock.history import events as history
from foreshock.records import AnyFinding, as_dicts
from tests.engine import oracle
from tests.engine.views import ORIGIN, Reader, name


def test_the_run_is_as_compiled_as_it_claims(compiled):
    assert history.__file__.endswith(".py") != compiled


def made_up_settings(rng):
    return {
        "span": rng.choice([None, 0, 1, 3, 3, 8, 20]),
        "min_support": rng.choice([1, 2, 2, 3, 5]),
        "max_length": rng.choice([1, 2, 3, 3, 3, 4]),
        "min_confidence": rng.choice([0, 0.3, 0.5, 0.8]),
        "rules": rng.choice(["all", "pruned", "none"]),
        "resolution": rng.choice([1, 1, 1, 2]),
        "debounce": rng.choice([0, 0, 0, 2, 6]),
        "horizon": rng.choice([None, None, 21, 60]),
        "pool": rng.choice([None, None, "all"]),
    }


def miner_for(settings, **more):
    durations = ("span", "resolution", "debounce", "horizon")
    written = {key: f"{settings[key]}ms" for key in durations if settings[key] is not None}
    return Miner(**settings | written | more)


def made_up_events(rng, size, keys, kinds):
    """Dense runs with shared times, and now and then a gap."""
    events, time, gaps = [], ORIGIN, rng.choice([0, 0.05, 0.2])
    weights = [rng.random() + 0.1 for _ in kinds]
    for _ in range(size):
        time += rng.randint(9, 30) if rng.random() < gaps else rng.choice([0, 0, 1, 1, 2])
        events.append((rng.choice(keys), rng.choices(kinds, weights)[0], time))
    return events


def batches(rng, events):
    """In order, a little late or shuffled; some twice; cut at random."""
    lateness, share = rng.choice([(0, 0), (6, 0.3), (40, 0.1), (10**6, 0.03), (10**6, 1)])
    events = events + rng.sample(events, len(events) // 8)
    events.sort(key=lambda e: e[2] + (rng.random() * lateness if rng.random() < share else 0))
    largest = rng.choice([1, 4, 30])
    while events:
        size = rng.randint(1, largest)
        yield events[:size]
        events = events[size:]


def expected(events, settings):
    by_key = defaultdict(list)
    for key, kind, time in events:
        by_key[key].append((kind, time))
    kept = {key: settings[key] for key in ("resolution", "horizon", "debounce")}
    subjects = {key: [oracle.history(each, **kept)] for key, each in by_key.items()}
    if settings["pool"]:
        subjects[None] = [sets for [sets] in subjects.values()]
    span, found = inf if settings["span"] is None else settings["span"], {}
    for key, histories in subjects.items():
        for order in ("serial", "parallel"):
            frequent = oracle.episodes(
                histories, order, span, settings["min_support"], settings["max_length"]
            )
            for episode, each in frequent.items():
                found[key, order, episode] = sum(map(len, each)), sum(map(bool, each))
            if settings["rules"] != "none":
                floor, pruned = settings["min_confidence"], settings["rules"] == "pruned"
                valid = oracle.rules(histories, order, frequent, span, floor, pruned)
                for sides, (each, total) in valid.items():
                    found[key, order, *sides] = expected_figures(each, total)
    return found


def expected_figures(by_history, total):
    matches = [match for each in by_history for match in each]
    leads = [oracle.percentile([end - start for start, end in matches], p) for p in (10, 50, 90)]
    last_seen = sorted(end for _, end in matches)[-3:]
    return len(matches), sum(map(bool, by_history)), total, leads, last_seen


def figures(finding):
    common = finding["support"], finding.get("keys", 1)
    if finding["kind"] == "episode":
        return common
    seen = [round(datetime.fromisoformat(t).timestamp() * 1000) for t in finding["last_seen"]]
    return *common, finding["antecedent_support"], list(finding["lead_time_ms"].values()), seen


@pytest.mark.parametrize("seed", range(120))
def test_findings_match_the_oracle_however_events_arrive(seed):
    rng = random.Random(seed)
    settings = made_up_settings(rng)
    kinds = "abcd"[: rng.randint(2, 3 if settings["max_length"] == 4 else 4)]
    events = made_up_events(rng, rng.randint(5, 70), "xyz"[: rng.randint(1, 3)], kinds)
    miner, reader, arrived = miner_for(settings), Reader(), []
    parts = list(batches(rng, events))
    checks = {rng.randrange(len(parts)), len(parts) - 1}
    for i, batch in enumerate(parts):
        miner.add_many(batch)
        arrived += batch
        if i in checks:
            findings = miner.findings()
            assert {name(each): figures(each) for each in findings} == expected(arrived, settings)
        reader.read(miner.changes())
        if i in checks:
            reader.agrees_with(findings)


@pytest.mark.parametrize("seed", range(60))
def test_a_long_stream_ends_like_one_batch(seed, compiled):
    """Too long for the oracle, but long enough for bookmarks, tidying and late openings."""
    rng = random.Random(seed)
    settings = made_up_settings(rng) | {"rules": "none", "min_support": rng.choice([2, 10, 30])}
    settings |= {"horizon": rng.choice([None, 400]), "max_length": rng.choice([3, 3, 4])}
    size = 2000 if compiled else 260
    events = made_up_events(rng, size, "xy"[: rng.randint(1, 2)], "abcdefg"[: rng.randint(2, 7)])
    stream, whole, reader = miner_for(settings), miner_for(settings), Reader()
    for batch in batches(rng, events):
        stream.add_many(batch)
        reader.read(stream.changes())
    whole.add_many(events)
    assert stream.findings() == whole.findings()
    reader.agrees_with(whole.findings())


@pytest.mark.large
@pytest.mark.parametrize("seed", range(12))
def test_a_tree_guessed_from_a_sample_ends_like_one_grown_bit_by_bit(seed):
    """The kinds change halfway, and some are rare, so the guess is wrong both ways."""
    rng = random.Random(seed)
    settings = {"span": f"{rng.choice([3, 8])}ms", "min_support": rng.choice([256, 400, 900])}
    settings |= {"max_length": rng.choice([2, 4]), "max_episodes": rng.choice([150, 10_000])}
    events = made_up_events(rng, 9000, "x", "abcde")
    shift = events[-1][2] - ORIGIN
    events += [(*each[:2], each[2] + shift) for each in made_up_events(rng, 9000, "x", "defghijk")]
    stream, whole = Miner(rules="none", **settings), Miner(rules="none", **settings)
    for start in range(0, len(events), 3000):
        stream.add_many(events[start : start + 3000])
        stream.changes()
    whole.add_many(events)
    assert stream.findings() == whole.findings()


@pytest.mark.parametrize("seed", range(40))
def test_restarts_from_old_snapshots_repeat_and_orphan_nothing(seed):
    rng = random.Random(seed)
    whole = miner_for(made_up_settings(rng) | {"max_length": 3})
    events = made_up_events(rng, 60, "xyz", "abc")
    forest, reader = Forest(whole.settings), Reader()
    snapshot, log, published = [], [], 0
    for now, batch in enumerate(batches(rng, events), ORIGIN):
        log.append(list(zip(*batch, strict=True)))
        forest.add(*log[-1])
        reader.read(forest.count(now, rng.randint(0, 2)) + forest.review(now, rng.randint(0, 2)))
        if rng.random() < 0.2:
            snapshot, log, published = list(map(msgpack.packb, forest.dump())), [], len(reader.seen)
        if rng.random() < 0.2:
            forest = Forest(whole.settings)
            for record in snapshot:
                forest.load(msgpack.unpackb(record))
            for finding in reader.seen[published:]:
                forest.recall(msgspec.convert(finding, AnyFinding))
            for columns in log:
                forest.add(*columns)
    reader.read(forest.count(ORIGIN) + forest.review(ORIGIN))
    whole.add_many(events)
    reader.agrees_with(whole.findings())
    assert as_dicts(forest.findings()) == whole.findings()
    first = {}
    for change in reader.seen:
        if change["change"] == "new":
            first[change["id"]] = change["announced_at"]
        assert change["announced_at"] == first[change["id"]]


@pytest.mark.parametrize("seed", range(30))
def test_new_settings_apply_to_a_stored_history(seed):
    rng = random.Random(seed)
    old = made_up_settings(rng) | {"resolution": 1, "horizon": None, "max_length": 3}
    new = made_up_settings(rng) | {"pool": old["pool"], "max_length": 2}
    whole = miner_for(new, ignore=rng.choice([[], ["a"]]), episodes=rng.choice(["both", "serial"]))
    events = made_up_events(rng, 60, "xy", "abc")
    before, after, reader = Forest(miner_for(old).settings), Forest(whole.settings), Reader()
    before.add(*zip(*events, strict=True))
    reader.read(before.count() + before.review())
    for record in before.dump():
        after.load(msgpack.unpackb(msgpack.packb(record)), recheck=True)
    reader.read(after.count() + after.review())
    whole.add_many(events)
    reader.agrees_with(whole.findings())
