"""Which changes to a rule or group are news."""

import pytest
from msgspec.structs import replace

from foreshock.announcing.recorder import Recorder
from foreshock.announcing.rules import announce
from foreshock.forest import Forest
from foreshock.history.alphabet import Alphabet
from foreshock.history.subject import Subject
from foreshock.records import LeadTime, Rule, Window
from foreshock.rule_miner import Fault
from tests.engine.test_memory import cascades
from tests.engine.views import ORIGIN, add, forest_with


def rule(subject, support=92, trials=200, lead_ms=30_000, **figures):
    figures = {"lift": 10.0, "window_ms": Window(0, 40_000)} | figures
    return Recorder(subject).rule(
        ("serial", ("a",), ("b",)),
        1,
        support=support,
        antecedent_support=trials,
        confidence=support / trials,
        lead_time_ms=LeadTime(0, lead_ms, lead_ms),
        last_seen=[],
        text="",
        **figures,
    )


def told(subject, verdict, now_ms=None):
    changes = []
    announce(subject, [verdict], now_ms, changes)
    return changes


@pytest.fixture
def subject():
    return Subject("k", None, Alphabet())


@pytest.mark.parametrize(
    ("figures", "is_news"),
    [
        ({"support": 99}, False),
        ({"support": 100}, True),
        ({"support": 183, "trials": 398}, False),
        ({"support": 184, "trials": 400}, True),
        ({"lift": 19.0}, False),
        ({"lift": 4.0}, True),
        ({"lead_ms": 50_000}, False),
        ({"lead_ms": 60_000}, True),
        ({"window_ms": Window(9, 60_000)}, False),
        ({"window_ms": Window(0, 80_000)}, True),
        ({"window_ms": None}, True),
        ({"via": ["c"]}, True),
    ],
)
def test_a_rule_is_updated_only_when_a_figure_has_moved_far(subject, figures, is_news):
    [new] = told(subject, rule(subject), ORIGIN)
    now = rule(subject, **figures)
    update = replace(now, change="updated", announced_at=new.announced_at)
    assert told(subject, now, ORIGIN + 1) == [update] * is_news


def test_a_group_is_updated_when_its_support_doubles_and_retires_as_last_told(subject):
    def group(support):
        figures = {"support": support, "lift": 9.0, "window_ms": Window(0, 0), "text": ""}
        return Recorder(subject).group(("b", "a"), 1, **figures)

    changes = [change for size in (5, 9, 10, 11) for change in told(subject, group(size))]
    changes += told(subject, Fault(changes[0].id, "chance"))
    assert [(each.change, each.support, each.reason) for each in changes] == [
        ("new", 5, None),
        ("updated", 10, None),
        ("retired", 10, "chance"),
    ]
    assert subject.announced is None


def test_a_neighbours_rule_has_an_id_of_its_own(subject):
    assert rule(subject).id != rule(subject, scope="neighbour").id


@pytest.mark.parametrize(
    ("before", "after", "change"),
    [
        ({}, {"mute": "a => b"}, "retired"),
        ({"rules": "all"}, {"rules": "all", "mute": "k: a => *"}, "retired"),
        ({}, {"rules": "none"}, "retired"),
        ({}, {"rules": "all"}, "updated"),
        ({"rules": "all"}, {}, "updated"),
    ],
)
def test_new_settings_keep_a_rules_id_and_first_announcement(before, after, change):
    old, new = (forest_with(episodes="serial", **settings) for settings in (before, after))
    add(old, cascades("k"))
    old.count(ORIGIN)
    [first] = old.review(ORIGIN)
    for value in old.dump():
        new.load(value, recheck=True)
    new.count(ORIGIN + 1)
    [second] = new.review(ORIGIN + 1)
    assert (second.id, second.announced_at, second.change) == (first.id, first.announced_at, change)
    assert second.reason == ("settings" if change == "retired" else None)
    assert any(isinstance(each, Rule) for each in new.findings()) == (change != "retired")


def test_episodes_retire_when_only_rules_are_to_be_reported():
    old = forest_with()
    add(old, cascades("k"))
    live, new = {each.id for each in old.count()}, Forest(old.settings, report_episodes=False)
    for value in old.dump():
        new.load(value, recheck=True)
    assert {each.id for each in new.count() if each.reason == "settings"} == live
    assert new.review() and not new.stats().nodes
