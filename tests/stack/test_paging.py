"""From events on Apache Kafka, through the worker and the forwarder, to the real Alertmanager."""

from contextlib import ExitStack
from random import Random
from types import SimpleNamespace

import pytest

from foreshock.values import HOUR_MS
from foreshock_worker.clock import now_ms
from tests.kafka.fixtures import shared_broker
from tests.kafka.site import Site
from tests.kafka.waiting import wait_for
from tests.stack import servers
from tests.stack.servers import fire, held_back
from tests.worker.output.commands import running

pytestmark = pytest.mark.stack

FLOOD = {"psu_fail": 0, "link_down": 3000, "bgp_down": 8000, "fan_fast": 5000}


def flood(random, start_ms):
    """Each alarm comes at about its lag after the root, and the link flaps."""
    events = [
        ("sw9", name, start_ms + lag * random.randint(90, 110) // 100)
        for name, lag in FLOOD.items()
    ]
    return events + [("sw9", "link_down", start_ms + 10_000 + n * 100) for n in range(20)]


def past():
    random, events = Random(1), []
    for hours_ago in range(5, 205, 5):
        start_ms, other_ms = (
            now_ms() - hours_ago * HOUR_MS + random.randrange(4 * HOUR_MS) for _ in "ab"
        )
        events += flood(random, other_ms)
        events.append(("pump-7", "vibration", start_ms))
        events.append(("pump-7", "trip", start_ms + random.randrange(100_000, 140_000)))
    return sorted(events, key=lambda event: event[2])


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    with ExitStack() as started:
        folder, address = tmp_path_factory.mktemp("paging"), servers.free_address()
        started.enter_context(servers.alertmanager(folder, address))
        site = started.enter_context(Site(shared_broker().address, input_partitions=1))
        site.start("--partitions=2")
        flags = ["--alertmanager", f"http://{address}", "--on=warnings,incidents"]
        started.enter_context(running(site, "alert", *flags))
        site.send(past())
        site.settle()
        yield SimpleNamespace(site=site, alertmanager=address)


def alerts(stack, kind, key):
    return servers.active_alerts(stack.alertmanager, kind=kind, key=key)


def test_a_precursor_pages_before_its_effect_is_sent_and_the_effect_resolves_it(stack):
    stack.site.send([("pump-7", "vibration", now_ms())])
    (alert,) = wait_for(lambda: alerts(stack, "warning", "pump-7"), "the warning", timeout_s=30)
    assert (alert["labels"]["expect"], alert["annotations"]["because"]) == ("trip", "vibration")
    assert alert["receivers"] == [{"name": "warnings"}]
    stack.site.send([("pump-7", "trip", now_ms())])
    wait_for(lambda: not alerts(stack, "warning", "pump-7"), "the resolve", timeout_s=30)


def test_a_flood_is_one_alert_and_those_of_the_past_are_none(stack):
    root, *symptoms = flood(Random(2), now_ms() - 13_000)
    stack.site.send([root])
    wait_for(lambda: alerts(stack, "incident", "sw9"), "the root's alert", timeout_s=30)
    stack.site.send(sorted(symptoms, key=lambda event: event[2]))

    def grown():
        found = alerts(stack, "incident", "sw9")
        return any(a["annotations"].get("symptoms", "").count(";") == 2 for a in found) and found

    (alert,) = wait_for(grown, "its symptoms", timeout_s=30)
    assert alert["labels"]["alertname"] == "psu_fail"
    assert set(alert["annotations"]["symptoms"].split("; ")) == FLOOD.keys() - {"psu_fail"}


def test_the_written_inhibit_rules_hold_back_the_symptoms_and_not_the_root(stack, tmp_path):
    written = stack.site.command("inhibit").stdout
    with servers.alertmanager(tmp_path, servers.free_address(), written) as address:
        fire(address, *((name, key) for name in FLOOD for key in ("sw9", "another")))
        symptoms = {(name, "sw9") for name in FLOOD if name != "psu_fail"}
        wait_for(lambda: held_back(address) >= symptoms, lambda: written, timeout_s=10)
        assert held_back(address) == symptoms
