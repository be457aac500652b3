"""The library as a user meets it."""

import doctest
import random
from dataclasses import fields
from datetime import UTC, date, datetime, timedelta, timezone

import pytest

import foreshock.miner
from foreshock import Miner, SettingError
from foreshock.settings import Settings, Watching
from foreshock.values import declared
from tests.engine.views import Reader, mined, name, supports


def cascades(miner, hours, key="sw1/eth7", pool=None, kinds=("crc_errors", "bgp_down"), lag=30):
    miner.add_many(
        (key, kind, 3600 * hour + lag * step, pool)
        for hour in hours
        for step, kind in enumerate(kinds)
    )


def rules(findings):
    return [each for each in findings if each["kind"] == "rule"]


def test_the_docstring_example_holds():
    assert doctest.testmod(foreshock.miner) == (0, 3)


def test_every_setting_has_a_type():
    assert list(foreshock.miner.Options.__annotations__) == [
        *declared(Settings),
        *declared(Watching),
    ]
    assert len(declared(Settings)) == len(fields(Settings))


def test_a_rule_carries_its_evidence():
    miner = Miner(episodes="serial", rules="all")
    cascades(miner, range(9))
    miner.add("sw1/eth7", "crc_errors", 36_000)
    [rule] = rules(miner.findings())
    assert rule == {
        "version": 1,
        "id": "985d68c75c2d0d1f2b9e2d2d",
        "change": "new",
        "kind": "rule",
        "order": "serial",
        "key": "sw1/eth7",
        "antecedent": ["crc_errors"],
        "consequent": ["bgp_down"],
        "support": 9,
        "antecedent_support": 10,
        "confidence": 0.9,
        # Chance gives each of 10 causes 9 / 19 * (1 - exp(-19 * 5 minutes / 10 hours)).
        "lift": 12.98,
        "lead_time_ms": {"p10": 30_000, "p50": 30_000, "p90": 30_000},
        "last_seen": [f"1970-01-01T0{hour}:00:30.000Z" for hour in (6, 7, 8)],
        "since": "1970-01-01T00:00:00.000Z",
        "until": "1970-01-01T10:00:00.000Z",
        "text": "On sw1/eth7, crc_errors is followed by bgp_down, typically 30 s later: "
        "9 times in 10.",
    }


@pytest.mark.large
@pytest.mark.parametrize("per_span", [0.3, 3, 30])
def test_unrelated_types_have_a_lift_near_one(per_span):
    rng, miner = random.Random(1), Miner(episodes="serial", rules="all", min_confidence=0)
    seconds = 300 * 30_000 / per_span
    miner.add_many(("k", rng.choice("aab"), rng.uniform(0, seconds)) for _ in range(30_000))
    lifts = {name(each)[2:]: each["lift"] for each in rules(miner.findings())}
    for cause, effect in ("ab", "ba", "aa"):
        assert lifts[(cause,), (effect,)] == pytest.approx(1, abs=0.06)


def test_an_episode_is_updated_when_its_support_doubles():
    miner, told = Miner(episodes="serial", rules="none", max_length=1), []
    for second in range(25):
        miner.add("k", "a", second)
        told += [(each["change"], each["support"]) for each in miner.changes()]
    assert told == [("new", 5), ("updated", 10), ("updated", 20)]


def test_a_repeated_event_changes_nothing():
    miner = Miner(rules="all")
    cascades(miner, range(6))
    miner.changes()
    before = miner.findings()
    cascades(miner, range(6))
    assert miner.changes() == []
    assert miner.findings() == before


def test_a_rule_is_updated_and_then_retired_as_its_confidence_falls():
    miner, reader = Miner(episodes="serial", rules="all"), Reader()
    cascades(miner, range(5))
    for hour in range(5, 12):
        reader.read(miner.changes())
        cascades(miner, [hour], kinds=["crc_errors"])
    told = [(each["change"], each["antecedent_support"]) for each in rules(reader.seen)]
    assert told == [("new", 5), ("updated", 7), ("updated", 10), ("retired", 10)]
    assert rules(reader.seen)[-1]["reason"] == "low_confidence"


def test_a_run_of_repeats_counts_once_under_debounce():
    miner = mined("a a a a b b b b b a", debounce=1, min_support=1, max_length=1, rules="none")
    assert supports(miner.findings()) == {"a": 2, "b": 1}


def test_ignored_types_are_never_stored():
    miner = Miner(ignore=["beat*", "fan[2]"], min_support=1, rules="none")
    miner.add_many([("k", "beat-1", 1), ("k", "fan[2]", 2), ("k", "a", 3), ("j", "beat", 1)])
    assert {name(each)[::2] for each in miner.findings()} == {("k", ("a",))}
    assert miner.findings()[0]["since"] == "1970-01-01T00:00:03.000Z"


def test_consequent_keeps_only_rules_that_lead_to_it():
    miner = Miner(rules="all", consequent="*_down")
    cascades(miner, range(5), kinds=("crc_errors", "link_flap", "bgp_down"))
    found = rules(miner.findings())
    assert {each["order"] for each in found} == {"serial", "parallel"}
    assert all("bgp_down" in each["consequent"] for each in found)


def test_a_pool_counts_what_no_key_has_often_enough():
    miner = Miner(episodes="serial", rules="all", pool="all")
    for key in range(6):
        cascades(miner, [key], key=key)
    [rule] = rules(miner.findings())
    assert (rule["key"], rule["pool"], rule["keys"], rule["support"]) == (None, "all", 6, 6)
    assert rule["text"].startswith("Across 6 keys, crc_errors is followed by bgp_down")


def test_pooling_leaves_the_findings_of_keys_as_they_are():
    alone, pooled = Miner(rules="all"), Miner(rules="all", pool="all")
    for miner in (alone, pooled):
        cascades(miner, range(6))
        cascades(miner, range(2), key="other")
    assert [each for each in pooled.findings() if each["key"]] == alone.findings()


@pytest.mark.parametrize("pool", [None, "all"])
def test_a_pool_is_refused_by_a_miner_that_would_not_read_it(pool):
    miner = Miner(pool=pool, min_support=1)
    with pytest.raises(ValueError, match="pool='site'"):
        miner.add("k", "a", 1, "oslo")
    with pytest.raises(ValueError, match="has a pool"):
        miner.add_many([("k", "a", 1), ("k", "b", 2, "")])
    assert miner.findings() == []


def test_the_same_key_in_two_pools_is_two_keys():
    miner = Miner(episodes="serial", rules="all", pool="site")
    cascades(miner, range(5), pool="oslo")
    cascades(miner, range(6), pool="rome")
    found = rules(miner.findings())
    assert [(each["pool"], each["key"], each["support"]) for each in found] == [
        ("oslo", None, 5),
        ("rome", None, 6),
        ("oslo", "sw1/eth7", 5),
        ("rome", "sw1/eth7", 6),
    ]
    assert len({each["id"] for each in found}) == 4
    assert miner.add_many([("k", "a", 1)]) == [(0, "no_pool")]


@pytest.mark.parametrize(
    "time",
    [
        1772359200.25,
        1772359200250,
        1772359200250_999,
        1772359200250_999_999,
        "2026-03-01T10:00:00.250Z",
        "2026-03-01 11:00:00.2509+01:00",
        datetime(2026, 3, 1, 10, 0, 0, 250_000),
        datetime(2026, 3, 1, 10, 0, 0, 250_000, UTC).astimezone(timezone(timedelta(hours=-5))),
    ],
)
def test_each_form_of_time_is_read(time):
    miner = Miner(min_support=1, rules="none")
    miner.add("k", "a", time)
    assert miner.findings()[0]["since"] == "2026-03-01T10:00:00.250Z"


@pytest.mark.parametrize(
    "event",
    [
        ("k", "a", float("nan")),
        ("k", "a", float("inf")),
        ("k", "a", 10**30),
        ("k", "a", "yesterday"),
        ("k", "a", None),
        ("k", "a", date(2026, 3, 1)),
        ("k", "a"),
        {"key": "k", "type": "a", "time": 1},
        ("k", "", 1),
        ("k", None, 1),
        ("\ud800", "a", 1),
    ],
)
def test_a_malformed_event_spoils_its_batch_and_nothing_else(event):
    miner = Miner(min_support=1, rules="none")
    with pytest.raises((ValueError, TypeError)):
        miner.add_many([("k", "b", 1), event])
    assert miner.findings() == []


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"span": "soon"}, "span: expected a duration"),
        ({"min_support": 0}, "min-support: expected a whole number"),
        ({"min_confidence": 50}, "min-confidence: expected a number from 0 to 1"),
        ({"rules": "best"}, "rules: expected one of"),
        ({"max_length": 99}, "max-length: at most 32"),
        ({"horizon": 0}, "horizon: expected a duration of at least 1ms"),
        ({"spam": 1}, "unknown setting 'spam'"),
    ],
)
def test_a_wrong_setting_is_refused_by_name(settings, message):
    with pytest.raises(SettingError, match=message):
        Miner(**settings)


@pytest.mark.parametrize(
    "span", ["90s", "1.5m", "1.5 min", "90000ms", 90, "90", timedelta(seconds=90)]
)
def test_each_form_of_duration_is_read(span):
    assert Miner(span=span).settings.span_ms == 90_000


@pytest.mark.parametrize(
    ("pair", "answer"),
    [
        (("crc_errors", "bgp_down"), "It is reported."),
        (("bgp_down", "crc_errors"), "it never happens"),
        (("crc_errors", "rare"), "under min-support (5)"),
        (("crc_errors", "typo"), "No event has the type 'typo'"),
        (("crc_errors", "elsewhere"), "No key has both"),
    ],
)
def test_explain_names_what_failed(pair, answer):
    miner = Miner(rules="all")
    cascades(miner, range(5))
    miner.add_many([("sw1/eth7", "rare", 10), ("other", "elsewhere", 10)])
    assert answer in "\n".join(miner.explain(*pair))
