from random import Random

import pytest

from foreshock.timestamps import to_millis
from foreshock.values import HOUR_MS, MINUTE_MS
from tests.worker.alerting.simulation import Forwarder, ends_ms
from tests.worker.output.samples import rule


def test_an_alert_names_its_rule_and_carries_the_evidence():
    forwarder = Forwarder(label=["team=netops"])
    record = forwarder.announce()
    (post,) = forwarder.turn().posts
    assert post["labels"] == {
        "alertname": "ForeshockNewRule",
        "source": "foreshock",
        "team": "netops",
        "id": record["id"],
        "key": "sw1",
        "rule": "crc_errors → link_flap ⇒ bgp_down",
        "order": "serial",
        "consequent": "bgp_down",
    }
    assert post["annotations"]["summary"] == record["text"]
    assert post["annotations"]["support"] == "27 of 30"
    assert ends_ms(post) == forwarder.now_ms + HOUR_MS


def test_a_pooled_rule_is_labelled_by_its_pool():
    forwarder = Forwarder()
    forwarder.announce(key=None, pool="a\x1b", keys=12)
    labels = forwarder.turn().posts[0]["labels"]
    assert (labels["pool"], "key" in labels) == ("a\\x1b", False)


@pytest.mark.parametrize(
    ("settings", "fields", "is_sent"),
    [
        ({}, {"confidence": 0.49}, False),
        ({}, {"confidence": 0.5}, True),
        ({"min_lead_time": "31s"}, {}, False),
        ({"min_lead_time": "30s"}, {}, True),
        ({"consequent": ["node_*"]}, {}, False),
        ({"consequent": ["node_*", "bgp_*"]}, {}, True),
        ({"consequent": ["[x]"]}, {"consequent": ["[x]"]}, True),
    ],
)
def test_filters_choose_the_rules(settings, fields, is_sent):
    forwarder = Forwarder(**settings)
    forwarder.announce(**fields)
    assert bool(forwarder.started()) == is_sent


def test_a_rule_that_grows_past_the_filter_alerts_then():
    forwarder = Forwarder()
    record = forwarder.announce(confidence=0.3)
    assert forwarder.started() == []
    forwarder.publish(record, change="updated", confidence=0.7)
    assert forwarder.started(5 * HOUR_MS) == ["sw1"]


def test_a_rule_whose_first_record_was_compacted_away_still_alerts():
    forwarder = Forwarder()
    forwarder.announce(change="updated")
    assert forwarder.started() == ["sw1"]


def test_a_rule_from_before_the_first_start_does_not_alert():
    forwarder = Forwarder()
    forwarder.announce(ago_ms=1)
    assert forwarder.started() == []


def test_a_long_outage_costs_no_alert_and_repeats_none():
    forwarder = Forwarder()
    forwarder.announce("old")
    forwarder.turn()
    forwarder.announce("missed")
    forwarder.now_ms += 72 * HOUR_MS
    forwarder.restart()
    assert [post["labels"]["key"] for post in forwarder.turn().posts] == ["missed"]


def test_an_alert_is_refreshed_with_its_first_end_and_then_left():
    forwarder = Forwarder()
    record = forwarder.announce()
    (first,) = forwarder.turn().posts
    forwarder.publish(record, change="updated", support=28)
    assert forwarder.turn().posts == []
    (again,) = forwarder.turn(MINUTE_MS).posts
    assert (again["labels"], again["endsAt"]) == (first["labels"], first["endsAt"])
    assert again["annotations"]["support"] == "28 of 30"
    assert forwarder.turn(HOUR_MS).posts == [again]
    assert forwarder.turn(4 * MINUTE_MS).posts == []


def test_a_delayed_alert_starts_when_it_fires_even_after_a_restart():
    forwarder = Forwarder()
    forwarder.announce()
    (first,) = forwarder.turn(3 * HOUR_MS).posts
    assert to_millis(first["startsAt"]) == forwarder.now_ms
    forwarder.restart()
    assert forwarder.turn().posts == [first]


def test_a_retired_rule_is_resolved_under_the_labels_it_fired_with():
    forwarder = Forwarder(label=["team=a"])
    record = forwarder.announce()
    (fired,) = forwarder.turn().posts
    forwarder.publish(record, change="retired", reason="aged_out")
    forwarder.restart(label=["team=b"])
    (resolved,) = forwarder.turn().posts
    assert resolved["labels"] == fired["labels"]
    assert resolved["startsAt"] <= resolved["endsAt"]
    assert ends_ms(resolved) < forwarder.now_ms
    assert resolved["annotations"]["retired_because"] == "aged_out"


def just_resolved():
    forwarder = Forwarder()
    record = forwarder.announce()
    forwarder.turn()
    forwarder.publish(record, change="retired", reason="aged_out")
    (resolved,) = forwarder.turn(10 * MINUTE_MS).posts
    return forwarder, resolved


def test_a_resolve_is_sent_each_minute_for_five_minutes():
    forwarder, resolved = just_resolved()
    assert forwarder.turn(0).posts == []
    assert [forwarder.turn(MINUTE_MS).posts for _ in range(6)] == [[resolved]] * 4 + [[]] * 2
    assert forwarder.ledger == {}


def test_a_restart_goes_on_sending_a_resolve():
    forwarder, resolved = just_resolved()
    forwarder.restart()
    (again,) = forwarder.turn().posts
    assert again["labels"] == resolved["labels"]
    assert ends_ms(again) < forwarder.now_ms


@pytest.mark.parametrize("after_ms", [1000, MINUTE_MS, 5 * MINUTE_MS])
def test_an_old_resolve_never_ends_a_new_alert(after_ms):
    forwarder, _ = just_resolved()
    record = forwarder.announce()
    (fired,) = forwarder.turn(after_ms).posts
    assert ends_ms(fired) > forwarder.now_ms
    assert [forwarder.turn(MINUTE_MS).posts for _ in range(6)] == [[fired]] * 6
    assert forwarder.ledger.keys() == {record["id"]}


def test_a_resolve_is_still_sent_if_the_new_announcement_raises_no_alert():
    forwarder, resolved = just_resolved()
    forwarder.announce(confidence=0.1)
    assert forwarder.turn(MINUTE_MS).posts == [resolved]


def test_a_rule_that_left_no_record_is_resolved():
    forwarder = Forwarder()
    forwarder.announce()
    forwarder.turn()
    forwarder.topic.clear()
    forwarder.restart()
    (resolved,) = forwarder.turn().posts
    assert ends_ms(resolved) < forwarder.now_ms


def test_a_rule_announced_anew_alerts_anew():
    forwarder = Forwarder()
    forwarder.announce()
    forwarder.turn(HOUR_MS)
    forwarder.announce()
    assert forwarder.started() + forwarder.started() + forwarder.started() == ["sw1"]


def test_a_backlog_drains_at_the_cap_without_the_rules_retired_meanwhile():
    forwarder = Forwarder(alerts_per_minute=2, firing_time="1s")
    records = [forwarder.announce(f"sw{n}", confidence=1 - n / 100) for n in range(6)]
    assert forwarder.started() == ["sw0", "sw1"]
    forwarder.publish(records[2], change="retired")
    forwarder.restart(alerts_per_minute=2)
    assert forwarder.started(MINUTE_MS - 1) == []
    assert forwarder.started(1) == ["sw3", "sw4"]
    assert forwarder.started(MINUTE_MS) == ["sw5"]


@pytest.mark.parametrize("seed", range(20))
def test_each_lasting_announcement_alerts_once_whatever_fails(seed):
    random, forwarder, started = Random(seed), Forwarder(alerts_per_minute=3), []
    for _ in range(200):
        record = forwarder.topic.get(rule(key=(key := f"sw{random.randrange(8)}"))["id"])
        if record and record["change"] != "retired":
            forwarder.publish(record, change=random.choice(["updated", "retired"]))
        else:
            forwarder.announce(key)
        forwarder.now_ms += random.choice([1, 20_000, 2 * HOUR_MS])
        match random.randrange(3):
            case 0:
                forwarder.restart(alerts_per_minute=3)
            case 1:
                forwarder.schedule.plan(forwarder.now_ms)  # Alertmanager is down.
            case _:
                started += forwarder.turn().started
    for _ in range(7):
        started += forwarder.turn(MINUTE_MS).started
    assert len({(alert.id, alert.announced_ms) for alert in started}) == len(started)
    live = {id for id, record in forwarder.topic.items() if record["change"] != "retired"}
    assert forwarder.ledger.keys() == live
