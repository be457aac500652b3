"""`foreshock alert`, as a process, between a broker and a stand-in for Alertmanager."""

import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from datetime import UTC, datetime
from types import SimpleNamespace

import orjson
import pytest

from foreshock.timestamps import to_millis
from foreshock_worker.alerting import forwarder, metrics
from foreshock_worker.alerting.settings import Alerting
from foreshock_worker.clock import now_ms
from foreshock_worker.kafka import cluster, topics
from foreshock_worker.kafka.embedded import embedded_broker
from foreshock_worker.kafka.settings import Connection
from tests.kafka.broker import Broker
from tests.kafka.site import Site
from tests.kafka.waiting import wait_for
from tests.worker.alerting.receiver import receiving
from tests.worker.output.commands import announced, publish, running
from tests.worker.output.samples import FLOOD, episode, incident, warning


@pytest.fixture
def alertmanager():
    with receiving() as server:
        yield server


def forwarding(site, alertmanager, *flags):
    return running(site, "alert", "--alertmanager", alertmanager.url, *flags)


def told(alertmanager, key):
    def about_key():
        return [alert for alert in alertmanager.alerts if alert["labels"]["key"] == key]

    return wait_for(about_key, f"an alert on {key}")


def keys(alertmanager):
    return [alert["labels"]["key"] for alert in alertmanager.alerts]


def test_a_new_rule_fires_until_it_retires(site, alertmanager):
    record = announced("new")
    publish(site, episode(), announced("old", hours_ago=2), announced("weak", confidence=0.4))
    with forwarding(site, alertmanager):
        publish(site, record)
        told(alertmanager, "new")
        publish(site, record | {"change": "retired", "reason": "aged_out"})
        wait_for(lambda: len(alertmanager.alerts) == 2, "the alert to be resolved")
    assert keys(alertmanager) == ["new", "new"]
    fired, resolved = (datetime.fromisoformat(alert["endsAt"]) for alert in alertmanager.alerts)
    assert resolved < datetime.now(UTC) < fired


def test_a_restart_sends_what_was_missed_and_nothing_again(site, alertmanager):
    publish(site, announced("before", hours_ago=0.5))
    with forwarding(site, alertmanager):
        told(alertmanager, "before")
    first_end = alertmanager.alerts.pop()["endsAt"]
    # Announced for longer than the firing time that follows, as after a long outage.
    publish(site, announced("missed", hours_ago=0.2, change="updated"))
    with forwarding(site, alertmanager, "--firing-time", "1m"):
        told(alertmanager, "missed")
    assert [alert["endsAt"] for alert in told(alertmanager, "before")] == [first_end]


def test_alerts_wait_for_alertmanager_and_those_retired_meanwhile_are_dropped(site, alertmanager):
    alertmanager.status = 503
    fleeting = announced("fleeting")
    publish(site, fleeting, announced("lasting"))
    with forwarding(site, alertmanager):
        wait_for(lambda: alertmanager.requests, "a first attempt")
        publish(site, fleeting | {"change": "retired"})
        attempts = len(alertmanager.requests)
        wait_for(lambda: len(alertmanager.requests) > attempts, "another attempt")
        alertmanager.status = 200
        told(alertmanager, "lasting")
    assert keys(alertmanager) == ["lasting"]


def test_forwarders_with_different_names_each_alert(site, alertmanager):
    publish(site, announced("sw1"))
    for name in ("Team/A", "Team"):
        alertmanager.alerts.clear()
        with forwarding(site, alertmanager, "--alert-name", name):
            assert told(alertmanager, "sw1")[0]["labels"]["alertname"] == name


def test_an_alert_that_the_first_release_recorded_does_not_page_again(site, alertmanager):
    old, fired_ms = announced("old", hours_ago=0.5), now_ms() - 1_200_000
    labels = {"alertname": "ForeshockNewRule", "id": old["id"], "key": "old", "rule": "as it was"}
    times = {"announced_ms": to_millis(old["announced_at"]), "fired_ms": fired_ms}
    entries = {"since": {"since_ms": 0}, old["id"]: {"labels": labels, **times}}
    entries[old["id"]]["ends_ms"] = fired_ms + 3_600_000
    site.create(site.names.alerts, cleanup_policy="compact")
    for id, entry in entries.items():
        value = orjson.dumps({"version": 1, **entry})
        site.send_raw([value], site.names.alerts, key=f"ForeshockNewRule/{id}", partition=0)
    publish(site, old | {"change": "updated", "window_ms": {"from": 1, "until": 9}})
    with forwarding(site, alertmanager):
        (repeated,) = told(alertmanager, "old")
    assert (repeated["labels"], to_millis(repeated["startsAt"])) == (labels, fired_ms)


def test_warnings_and_incidents_pass_a_flood_of_rules_and_resolve(site, alertmanager):
    raised, opened = warning(at_ms=now_ms(), lags_ms=(0, 600_000)), incident(FLOOD, now_ms())
    publish(site, *(announced(f"sw{n}") for n in range(200)))
    publish(site, raised, opened, incident([("backfilled", "a", 0, 1, None)], now_ms() - 1_800_000))
    with forwarding(site, alertmanager, "--on=rules,warnings,incidents", "--alerts-per-minute=1"):
        told(alertmanager, "m7"), told(alertmanager, "core1")
        publish(site, raised | {"state": "miss"}, opened | {"state": "closed"})
        wait_for(lambda: len(alertmanager.alerts) == 5, "a rule, two alerts and their ends")
    for key in ("m7", "core1"):
        fired, resolved = (to_millis(alert["endsAt"]) for alert in told(alertmanager, key))
        assert resolved < now_ms() < fired


def test_a_failure_of_one_kind_ends_the_whole_forwarder(site, alertmanager):
    publish(site, warning(version=99))
    done = site.command("alert", "--alertmanager", alertmanager.url, "--on", "rules,warnings")
    assert done.returncode == 1
    assert "newer release" in done.stderr.splitlines()[-1]


def test_it_is_not_ready_once_kafka_is_gone(monkeypatch):
    def ready():
        return metrics.REGISTRY.get_sample_value("foreshock_forwarder_ready")

    monkeypatch.setattr(forwarder, "ASK_EVERY_S", 0.5)
    stop = SimpleNamespace(requested=False)
    stop.sleep = lambda _: setattr(stop, "requested", True)
    with ThreadPoolExecutor() as threads, ExitStack() as cleanup:
        cleanup.callback(setattr, stop, "requested", True)
        with embedded_broker() as address:
            connection = Connection(brokers=address)
            topics.ensure(cluster.Cluster(connection), "foreshock.findings", 1, {})
            threads.submit(forwarder.forward, connection, Alerting(), stop)
            wait_for(ready, "the forwarder to be ready")
            monkeypatch.setattr(cluster, "PATIENCE_S", 0.5)
        wait_for(lambda: not ready(), "the forwarder to miss Kafka")


@pytest.mark.kafka
def test_it_waits_for_a_broker_that_is_absent_at_first_or_restarts(alertmanager):
    with Broker() as broker, Site(broker.address) as site, ExitStack() as started:
        publish(site, announced("early"))
        with broker.down(signal.SIGKILL):
            started.enter_context(forwarding(site, alertmanager))
        told(alertmanager, "early")
        with broker.down(signal.SIGTERM):
            pass
        publish(site, announced("late"))
        told(alertmanager, "late")
