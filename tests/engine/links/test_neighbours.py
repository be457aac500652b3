"""Links from one key to its neighbours, and keys that share a fault."""

from random import Random

import pytest

from benchmarks.quality.noise import DAY, WEEK, moments
from foreshock.history.key import Key
from foreshock.links.members import LOTS, Members
from foreshock.topology import Topology
from tests.engine.links.made_up import at, following, keyed, of_kind, taught

LEAVES = [f"leaf{n}" for n in range(8)]
STAR = Topology(("hub", leaf) for leaf in LEAVES)


@pytest.fixture
def rng():
    return Random(6)


def pooled(events, topology=STAR):
    rules = of_kind("rule", taught(events, topology, pool="all").findings())
    return {
        (*rule["antecedent"], *rule["consequent"], rule.get("scope")): rule["support"]
        for rule in rules
        if rule["key"] is None
    }


def test_a_fault_that_fans_out_is_one_hit_each_time(rng):
    faults = moments(rng, 20)
    events = keyed(at("psu", faults), "hub") + keyed(at("down", faults, 7), "stranger")
    for leaf in LEAVES:
        events += keyed(following(rng, "uplink", faults, 0.7, 18, 22), leaf)
    assert pooled(events) == {("psu", "uplink", "neighbour"): 20}


def test_noise_on_a_hub_is_not_a_hit_for_each_leaf(rng):
    faults = moments(rng, 30)
    events = keyed([(f"noise{n}", time) for n in range(5) for time in moments(rng, 300)], "hub")
    for leaf in LEAVES:
        events += keyed(following(rng, "uplink", faults, 1, 0, 2), leaf)
    assert pooled(events) == {}


def test_a_type_may_spread_to_itself(rng):
    faults = moments(rng, 20)
    events = keyed(at("down", faults), "hub") + keyed(at("down", faults, 30), "leaf0")
    assert pooled(events) == {("down", "down", "neighbour"): 20}


def test_the_two_scopes_compete_for_the_credit(rng):
    faults, events = moments(rng, 30), []
    for leaf in LEAVES:
        downs = [time for _, time in following(rng, "uplink", faults, 0.4, 10, 30)]
        events += keyed(at("uplink", downs) + at("ospf", downs, 3), leaf)
    rules = pooled(events + keyed(at("psu", faults), "hub"))
    assert rules.keys() == {("psu", "uplink", "neighbour"), ("uplink", "ospf", None)}


def test_two_floods_across_a_fleet_are_one_coincidence(rng):
    events = keyed(at("other", moments(rng, 20)), "hub")
    for key in range(100):
        floods = following(rng, "A", [DAY], 1, 0, 60) + following(rng, "B", [2 * DAY], 1, 0, 60)
        events += keyed(floods, key)
    assert pooled(events, None) == pooled(events, Topology(whole_pool=True)) == {}


def keys_with(events):
    miner = taught(events, pool="all")
    miner.changes()
    return {key.key: key for key in miner._forest.store.subjects() if isinstance(key, Key)}


def test_the_leaves_of_a_hub_share_one_copy_of_its_events(rng):
    events = [event for key in ("hub", *LEAVES) for event in keyed(at("A", moments(rng, 5)), key)]
    members = Members(keys_with(events), STAR, WEEK)
    assert len({id(members.lines(leaf).of(~0)) for leaf in LEAVES}) == 1
    assert len(members.lines("hub").of(~0).times) == 5 * len(LEAVES)


def test_a_large_pool_of_neighbours_has_few_copies_and_no_key_sees_itself():
    keys = keys_with([event for key in range(200) for event in keyed([("A", key)], key)])
    lines = list(Members(keys, Topology(whole_pool=True), WEEK))
    assert len({id(each.of(~0)) for each in lines}) <= LOTS
    assert not any(each.of(0).times[0] in each.of(~0).times.tolist() for each in lines)
