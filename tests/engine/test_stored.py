"""Keys and pools in snapshots, of this release and of earlier ones."""

from pathlib import Path

import msgpack
import pytest

from foreshock.records import Rule
from tests.engine.views import ORIGIN, forest_with, reloaded

# For each pool setting: what version 1 was sent, published and stored, with some events still
# queued. Never write this file again: add others.
VERSION_1 = msgpack.unpackb(Path(__file__).with_name("version-1.msgpack").read_bytes())


def upgraded(pool, recheck=False):
    forest = forest_with(pool=pool)
    for value in VERSION_1[pool]["values"]:
        forest.load(value, recheck)
    return forest


@pytest.mark.parametrize("recheck", [False, True])
@pytest.mark.parametrize("pool", ["off", "all", "site"])
def test_version_1_keeps_every_event_and_announces_nothing_anew(pool, recheck):
    forest, old = reloaded(upgraded(pool, recheck)), VERSION_1[pool]
    held = {
        (key, *event)
        for key, _, types, times in forest.events()
        for event in zip(types, times, strict=True)
    }
    assert held == set(map(tuple, old["events"]))

    changes = forest.count(ORIGIN + 1) + forest.review(ORIGIN + 1)
    published = {each["id"]: each for each in old["published"]}
    assert {each.id for each in forest.findings()} == published.keys()
    # A rule is told again with its window, and keeps the time that alerts go by.
    assert {each.id for each in changes} == {id for id in published if "lift" in published[id]}
    for rule in changes:
        assert (rule.change, rule.announced_at) == ("updated", published[rule.id]["announced_at"])
        assert isinstance(rule, Rule) and rule.window_ms is not None


def test_a_rule_of_version_1_retires_with_the_figures_that_it_was_announced_with():
    forest = forest_with(rules="none")
    for value in VERSION_1["off"]["values"]:
        forest.load(value, recheck=True)
    forest.count()
    published = {each["id"]: each for each in VERSION_1["off"]["published"]}
    fields = ("support", "antecedent_support", "confidence", "lift", "last_seen", "announced_at")
    retired = forest.review()
    assert len(retired) == 2
    for rule in retired:
        assert all(getattr(rule, field) == published[rule.id][field] for field in fields)


def test_version_2_is_tagged_by_what_it_holds():
    values = list(upgraded("all").dump())
    tags = [(version, msgpack.unpackb(data)[0]) for version, data in values]
    assert tags == [(2, "pool"), (2, "key"), (2, "key"), (2, "key")]


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ([3, b""], "version 3, and this release reads up to 2"),
        ([2, b"\x91\xa4herd"], "herd"),
        ("text", "not a list"),
        (VERSION_1["all"]["values"][0], "another pool setting"),
    ],
)
def test_what_cannot_be_loaded_is_refused_with_its_cause(value, cause):
    with pytest.raises(ValueError, match=cause):
        forest_with().load(value)
