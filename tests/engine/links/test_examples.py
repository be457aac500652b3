"""The right result for each small file in `rules/`, and for the maintenance data."""

import csv
from pathlib import Path

import pytest

from foreshock.topology import Topology
from foreshock.values import DAY_MS
from tests.data import DATA, needs_data
from tests.engine.links.made_up import of_kind, taught

FILES = Path(__file__).parent / "rules"


def read(path):
    with path.open(newline="") as file:
        rows = list(csv.DictReader(file))
    return [(row["key"], row["type"], row["time"], row.get("site")) for row in rows]


def texts(name, **settings):
    findings = taught(read(FILES / name), **settings).findings()
    return [each["text"] for each in findings if each["kind"] != "episode"]


def test_a_precursor_that_repeats_is_one_trial():
    assert texts("repeat-precursor.csv") == [
        "On box, ecc_error is followed by node_down, typically 2 min later: 30 times in 30."
    ]


@pytest.mark.parametrize("settings", [{}, {"span": "1d"}, {"max_lead": "1m"}, {"max_lead": "30d"}])
def test_figures_do_not_depend_on_the_span_or_on_max_lead(settings):
    [rule] = of_kind("rule", taught(read(FILES / "chance-hits.csv"), **settings).findings())
    assert (rule["support"], rule["antecedent_support"], rule["lift"]) == (36, 100, 11867.71)
    assert rule["window_ms"] == {"from": 1000, "until": 1000}


def test_lags_of_seconds_and_of_days_are_found_together():
    assert texts("two-scales.csv") == [
        "On box, crc is followed by link_down, typically 30 s later: 60 times in 60.",
        "On box, smart_warn is followed by disk_dead, typically 2 d later: 15 times in 15.",
    ]
    assert len(texts("two-scales.csv", max_lead="1d")) == 1


def test_the_far_end_of_a_chain_is_a_rule_only_for_a_chosen_consequent():
    far = "On box, fan_fail is followed by node_down via overheat, typically 3.7 min later: "
    near = "On box, overheat is followed by node_down, typically 2 s later: 30 times in 30."
    assert texts("chain.csv", consequent="node_down") == [far + "30 times in 30.", near]
    assert not any("via" in text for text in texts("chain.csv"))
    miner = taught(read(FILES / "chain.csv"), consequent="node_down")
    assert [rule.get("via") for rule in of_kind("rule", miner.findings())] == [["overheat"], None]


def test_alarms_of_one_instant_are_a_group():
    assert texts("same-second.csv") == [
        "On sw1, bgp_down and link_down come together, at the same instant: 30 times."
    ]
    lines = taught(read(FILES / "same-second.csv")).explain("link_down", "bgp_down")
    assert "They are in a group" in lines[-1]


def test_a_busy_pair_is_not_one_long_run():
    assert texts("busy.csv") == [
        "On api, timeout is followed by retry, typically 1 s later: 60 times in 60."
    ]


def test_a_cause_on_a_neighbour_needs_a_topology():
    events = read(FILES / "neighbour.csv")
    [rule] = of_kind("rule", taught(events, Topology(whole_pool=True), pool="site").findings())
    assert (rule["scope"], rule["support"], rule["confidence"]) == ("neighbour", 30, 1)
    assert rule["lead_time_ms"]["p50"] == 20_000
    for miner in taught(events, pool="site"), taught([event[:3] for event in events]):
        assert not of_kind("rule", miner.findings())
        assert "They meet only across keys" in miner.explain("psu_fail", "uplink_down")[-1]


@needs_data
@pytest.mark.large
def test_failures_of_machines_are_foretold_a_day_ahead():
    miner = taught(read(DATA / "maintenance" / "alarms.csv"), pool="all")
    rules = [rule for rule in of_kind("rule", miner.findings()) if rule["key"] is None]
    assert {(*rule["antecedent"], *rule["consequent"]) for rule in rules} == {
        ("error1", "fail_comp1"),
        ("error2", "error3", "fail_comp2"),
        ("error4", "fail_comp3"),
        ("error5", "fail_comp4"),
    }
    assert {rule["lead_time_ms"]["p50"] for rule in rules} == {DAY_MS}
