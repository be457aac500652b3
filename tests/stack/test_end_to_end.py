"""Compose's services without Docker: its own commands and health checks, on real servers."""

import subprocess
import sys
from contextlib import ExitStack
from random import Random
from types import SimpleNamespace

import pytest

from foreshock_worker.clock import now_ms
from tests.kafka.fixtures import shared_broker
from tests.kafka.process import FORESHOCK
from tests.kafka.site import Site
from tests.kafka.waiting import wait_for
from tests.stack import servers
from tests.stack.configs import compose_services, dashboard_queries
from tests.stack.tools import run
from tests.worker.output.commands import running

pytestmark = pytest.mark.stack

PROGRAMS = {"python": [sys.executable], "foreshock": FORESHOCK}


def localised(words, addresses):
    """Compose's words, with this test's loopback addresses in place of its own."""
    for theirs, ours in addresses.items():
        words = [word.replace(theirs, ours) for word in words]
    return words


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stack")
    worker, forwarder, alertmanager, prometheus = (servers.free_address() for _ in range(4))
    page = servers.free_address()
    addresses = {"alertmanager:9093": alertmanager}
    for host in ("0.0.0.0", "127.0.0.1"):
        addresses |= {f"{host}:6066": worker, f"{host}:6067": forwarder, f"{host}:6070": page}
    targets = {"foreshock": [worker], "foreshock-alert": [forwarder]}
    with ExitStack() as started:
        started.enter_context(servers.alertmanager(folder, alertmanager))
        started.enter_context(servers.prometheus(folder, prometheus, alertmanager, targets))
        site = started.enter_context(Site(shared_broker().address))
        # As in Compose, they start together, and none waits for another's topics.
        for name in ("forwarder", "page", "worker", "feed"):
            command = localised(compose_services()[name]["command"], addresses)
            started.enter_context(running(site, *command))
        wait_for(lambda: servers.answers(worker, "/readyz"), "the worker to be ready")
        wait_for(lambda: servers.series(prometheus, "foreshock_ready == 1"), "a first scrape")
        yield SimpleNamespace(
            site=site,
            addresses=addresses,
            page=page,
            pages=[worker, forwarder],
            alertmanager=alertmanager,
            prometheus=prometheus,
        )


@pytest.fixture(scope="module")
def planted(stack):
    """A cascade on a key of its own, over the last two days, and one unreadable message."""
    random = Random(1)
    events = []
    for hours_ago in range(4, 52, 4):
        start_ms = now_ms() - hours_ago * 3_600_000 + random.randrange(3_600_000)
        events.append(("pump-7", "vibration", start_ms))
        events.append(("pump-7", "trip", start_ms + random.randrange(38_000, 42_000)))
    stack.site.send(events, "events")
    stack.site.send_raw([b"not JSON"], "events")


def alerts(stack, name, **labels):
    active = servers.active_alerts(stack.alertmanager, name)
    return [alert for alert in active if labels.items() <= alert["labels"].items()]


def test_a_planted_cascade_becomes_an_alert(stack, planted):
    (alert,) = wait_for(lambda: alerts(stack, "ForeshockNewRule", key="pump-7"), "the alert")
    assert alert["labels"]["rule"] == "vibration ⇒ trip"
    assert alert["labels"]["source"] == "foreshock"
    assert "vibration is followed by trip" in alert["annotations"]["summary"]
    assert alert["receivers"] == [{"name": "new-rules"}]


def test_the_page_has_the_rule_that_an_alert_links_to(stack, planted):
    (alert,) = wait_for(lambda: alerts(stack, "ForeshockNewRule", key="pump-7"), "the alert")
    id = alert["labels"]["id"]
    assert alert["generatorURL"] == f"http://{stack.page}/#/rule/{id}"
    wait_for(lambda: servers.answers(stack.page, f"/api/rules/{id}"), "the page to have the rule")
    assert '"workers":1' in servers.get(stack.page, "/api/status")


def test_the_feed_alone_raises_alerts(stack):
    assert wait_for(lambda: alerts(stack, "ForeshockNewRule", consequent="bgp_down"), "an alert")


def test_prometheus_alerts_on_the_worker(stack, planted):
    for name in ("ForeshockRejecting", "ForeshockNewRules"):
        assert wait_for(lambda name=name: alerts(stack, name), name)


@pytest.fixture(scope="module")
def came_true(stack, planted):
    """The panels on warnings show nothing until Prometheus has seen a count of hits go up."""
    wait_for(lambda: alerts(stack, "ForeshockNewRule", key="pump-7"), "the cascade to be learnt")
    stack.site.send([("pump-7", "vibration", now_ms())], "events")
    wait_for(lambda: alerts(stack, "ForeshockWarning", key="pump-7"), "the warning")
    stack.site.send([("pump-7", "trip", now_ms())], "events")


def test_every_dashboard_query_returns_data(stack, came_true):
    def without_data(query):
        query = query.replace("$job", ".+").replace("$__rate_interval", "5m")
        return all(each["value"][1] == "NaN" for each in servers.series(stack.prometheus, query))

    def empty():
        return list(filter(without_data, dashboard_queries()))

    wait_for(lambda: not empty(), lambda: f"data from {empty()}", timeout_s=30, every_s=1)


def test_the_metrics_follow_prometheus_conventions(stack, planted):
    for address in stack.pages:
        page = servers.get(address, "/metrics")
        assert run("promtool", "check", "metrics", input=page) == ""
        assert "_created" not in page


def test_waiting_keys_and_records_are_counted_apart(stack):
    def steps(name):
        return {each["metric"]["step"] for each in servers.series(stack.prometheus, name)}

    assert wait_for(lambda: steps("foreshock_waiting_keys"), "a scrape") == {"count", "review"}
    assert steps("foreshock_waiting_records") == {"add", "commit"}


@pytest.mark.parametrize("name", ["worker", "forwarder", "page", "feed"])
def test_a_running_service_passes_its_health_check(stack, name):
    _, program, *words = localised(compose_services()[name]["healthcheck"]["test"], stack.addresses)
    command = [*PROGRAMS[program], *words]
    variables = {"FORESHOCK_BROKERS": stack.site.brokers}
    wait_for(lambda: subprocess.call(command, env=variables) == 0, "health", timeout_s=20)
