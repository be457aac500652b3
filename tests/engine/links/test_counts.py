"""The counts that are kept between reviews are those that a fresh start gives."""

import gc
from random import Random

import pytest

from benchmarks.quality import planted
from benchmarks.quality.noise import DAY, NOISES, moments, noise_types
from foreshock.links import ledger, members, miner
from foreshock.links.lines import Lines
from foreshock.topology import Topology
from tests.engine.links.made_up import at, following, keyed, of_kind, taught

RING = Topology((f"k{n}", f"k{(n + 1) % 12}") for n in range(12))


def fleet(seed, keys=12):
    """A chain, a combination, a group and a fault that spreads, a few times on each key."""
    rng, events = Random(seed), []
    for key in range(keys):
        chains, pairs, spreading = (moments(rng, 4, 9 * DAY) for _ in range(3))
        own = at("A", chains) + at("B", chains, 20) + following(rng, "C", chains, 0.8, 50, 70)
        own += at("F", pairs) + at("G", pairs) + at("H", pairs, 9) + at("S", spreading)
        own += [(rng.choice("FGN"), time) for time in moments(rng, 12, 9 * DAY)]
        events += keyed(own, f"k{key}") + keyed(at("T", spreading, 5), f"k{(key + 1) % keys}")
    return events


def significant(source):
    return {each["id"]: each for each in source.findings() if each["kind"] != "episode"}


@pytest.fixture
def always_kept(monkeypatch):
    monkeypatch.setattr(miner, "LEAST_FOR_KEY", 0)
    monkeypatch.setattr(miner, "LEAST_FOR_POOL", 0)


@pytest.mark.large
@pytest.mark.parametrize("topology", [None, RING, Topology(whole_pool=True)])
@pytest.mark.parametrize("limits", [{}, {"horizon": "6d"}, {"max_history": 30}])
def test_a_pool_that_follows_late_and_forgotten_events_stays_exact(always_kept, topology, limits):
    rng = Random(1)
    events = sorted(fleet(1), key=lambda event: event[2] + rng.uniform(0, 4e7))
    live = taught(events[:-120], topology, pool="all", **limits)
    for start in range(len(events) - 120, len(events), 3):
        live.findings()
        live.add_many(events[start : start + 3])
    kept = significant(live)
    for subject in live._forest.store.subjects():
        subject.links = None
    assert len(kept) >= 3
    assert significant(live) == kept


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("pool", [None, "all"])
@pytest.mark.large
def test_a_key_that_is_reviewed_as_it_grows_stays_exact(always_kept, seed, pool):
    rng = Random(seed)
    cascade = (planted.chain, planted.flapping, planted.together)[seed](rng)
    events = keyed([*cascade.events, *NOISES["storms"](rng, noise_types(rng)[:3])])
    late = [events.pop(rng.randrange(len(events))) for _ in range(6)]
    live = taught(events[:-20], pool=pool)
    for event in events[-20:-10] + late + events[-10:]:
        live.findings()
        live.add(*event)
    assert significant(live)
    assert significant(live) == significant(taught(events + late, pool=pool))


@pytest.mark.parametrize("topology", [None, RING])
@pytest.mark.large
def test_rules_do_not_depend_on_the_order_of_arrival(topology):
    events = fleet(2)
    rules = significant(taught(events, topology, pool="all"))
    assert len(rules) == 4 + (topology is not None)
    assert significant(taught(Random(0).sample(events, len(events)), topology, pool="all")) == rules


@pytest.mark.large
def test_a_pool_with_too_many_pairs_to_keep_finds_the_same(monkeypatch):
    events = fleet(3)
    rules = significant(taught(events, RING, pool="all"))
    monkeypatch.setattr(ledger, "MOST_PAIRS", 40)
    live = taught(events[:-5], RING, pool="all")
    live.findings()
    live.add_many(events[-5:])
    assert significant(live) == rules


@pytest.mark.large
def test_one_more_event_in_a_pool_reads_only_its_own_key(monkeypatch):
    live = taught(fleet(4, keys=60), pool="all")
    live.changes()
    read = []
    monkeypatch.setattr(members, "Lines", lambda *given: read.append(given[0]) or Lines(*given))
    live.add_many(keyed([("A", 3 * DAY)], "k7"))
    live.changes()
    assert len(read) == 2
    assert read[0] is read[1]


def test_a_small_key_keeps_no_counts():
    live = taught(keyed(planted.rare(Random(0)).events))
    assert of_kind("rule", live.changes())
    assert [subject.links for subject in live._forest.store.subjects()] == [None]


@pytest.mark.large
def test_reviews_leave_no_cyclic_garbage(always_kept):
    events = fleet(5)
    live = taught(events[:-30], RING, pool="all")
    live.changes()
    gc.collect()
    gc.disable()
    try:
        for event in events[-30::6]:
            live.add(*event)
            live.changes()
        for subject in live._forest.store.subjects():
            subject.links = None
        assert gc.collect() == 0
    finally:
        gc.enable()


@pytest.mark.parametrize("seed", range(10))
def test_any_small_history_gives_sound_figures_under_any_settings(always_kept, seed):
    """Uncompiled, this also checks every index on crowded, tied and thinned histories."""
    rng, events = Random(seed), []
    for key in range(3):
        spread = rng.choice((0, 3, 50, 3000))
        for start in moments(rng, rng.choice((1, 8, 20)), rng.choice((3600, 40 * DAY))):
            kinds = rng.choices(range(4), k=rng.choice((2, 5)))
            events += [
                (f"k{key}", f"t{n}", int(start + spread * (n + rng.random()))) for n in kinds
            ]
    choices = {
        "span": (0, "5m", None),
        "min_support": (1, 2, 5),
        "max_lead": ("1ms", "10s", None, "1000d"),
        "resolution": ("1ms", "7s"),
        "max_history": (None, 25),
        "max_length": (1, 3, 4),
        "consequent": ((), "t3"),
    }
    settings = {name: rng.choice(values) for name, values in choices.items()}
    live = taught(events[::2], rng.choice((None, RING)), pool="all", **settings)
    live.changes()
    live.add_many(events[1::2])
    for rule in of_kind("rule", live.changes() + live.findings()):
        window, lead = rule["window_ms"], rule["lead_time_ms"]
        assert 0 < rule["support"] <= rule["antecedent_support"]
        assert 0 < window["from"] <= lead["p10"] <= lead["p90"] <= window["until"]
        assert window["until"] <= live.settings.lead_ms
    assert live.explain("t0", "t3")
