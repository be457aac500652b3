"""Today's code takes over what the first release has stored."""

import pytest

from foreshock_worker.kafka.published import Feed
from tests.kafka import process
from tests.kafka.agreement import assert_agrees, ids, mine, stored_events
from tests.kafka.release import first_release
from tests.kafka.traffic import cascades, some_alarms
from tests.kafka.waiting import wait_for
from tests.worker.alerting.receiver import receiving
from tests.worker.output import commands

pytestmark = [pytest.mark.kafka, pytest.mark.timeout(1200)]


def pages(alerts):
    """Alertmanager notifies again for other labels or another start, and for nothing else."""
    return {(frozenset(each["labels"].items()), each["startsAt"]) for each in alerts}


def rules_paged(alerts):
    return {(each["labels"]["key"], each["labels"]["rule"]) for each in alerts}


def wait_for_page(alertmanager, key):
    wait_for(
        lambda: (key, "cause ⇒ effect") in rules_paged(alertmanager.alerts), f"a page on {key}"
    )


def test_an_upgrade_loses_no_event_and_pages_no_rule_again(real_site, monkeypatch):
    site, events = real_site, some_alarms(3000)
    in_snapshot = events[:1000] + cascades("snapshot", 12)
    in_log = events[1000:2000] + cascades("log", 12)
    unread = events[2000:] + cascades("unread", 12)
    with receiving() as alertmanager:
        forwarder = [site, "alert", "--alertmanager", alertmanager.url, "--alerts-per-minute=1000"]
        with monkeypatch.context() as patch:
            for module in (process, commands):
                patch.setattr(module, "FORESHOCK", first_release())
            site.start("--partitions", 2)
            with commands.running(*forwarder):
                site.send(in_snapshot)
                site.settle()
                site.stop()
                worker = site.start()
                site.send(in_log)
                site.settle()
                wait_for_page(alertmanager, "snapshot")
                wait_for_page(alertmanager, "log")
            worker.kill()
        assert site.records(site.names.routed) and site.records(site.names.alerts)
        before, old_rules = list(alertmanager.alerts), site.live()
        site.send(unread)

        site.start()
        with commands.running(*forwarder):
            site.settle()
            wait_for_page(alertmanager, "unread")

    again = [each for each in alertmanager.alerts if rules_paged([each]) <= rules_paged(before)]
    assert pages(again) <= pages(before)
    planted = [each for each in old_rules if each["key"] in ("snapshot", "log")]
    assert len(ids(planted, "rule")) == 2 and ids(planted, "rule") <= ids(site.live(), "rule")
    everything = in_snapshot + in_log + unread
    assert_agrees(site, mine(everything))
    assert stored_events(site) == set(everything)
    with Feed(site.cluster, "warnings") as feed:
        assert feed.current(closed=True) == {}, "old events teach, and warn of nothing"
