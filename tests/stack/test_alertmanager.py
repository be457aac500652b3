"""What the forwarder assumes of Alertmanager, checked on the real one."""

import time

import pytest

from foreshock_worker.alerting.policies import OnRules
from foreshock_worker.alerting.settings import Alerting
from tests.kafka.waiting import wait_for
from tests.stack import servers
from tests.worker.alerting.receiver import post
from tests.worker.output.commands import announced

pytestmark = pytest.mark.stack

POLICY = OnRules(Alerting())


@pytest.fixture
def address(tmp_path):
    with servers.alertmanager(tmp_path, servers.free_address()) as address:
        yield address


def active_after(address, *alerts):
    assert post([f"http://{address}"], alerts)
    return servers.active_alerts(address, POLICY.name)


@pytest.mark.parametrize("clock_ahead_ms", [0, 30_000])
def test_an_alert_sent_twice_is_one_alert_and_resolves(address, clock_ahead_ms):
    now_ms = round(time.time() * 1000) + clock_ahead_ms
    rule = announced("sw1", hours_ago=0.1)
    alert = POLICY.start(rule, now_ms - 120_000)
    assert len(active_after(address, POLICY.firing(alert, rule, alert.fired_ms))) == 1
    assert len(active_after(address, POLICY.firing(alert, rule | {"support": 28}, now_ms))) == 1
    assert active_after(address, POLICY.resolved(alert, None, now_ms)) == []


@pytest.mark.parametrize("clock_ahead_ms", [0, 2000])
def test_an_alert_resolves_just_after_it_fires_and_can_fire_again(address, clock_ahead_ms):
    now_ms = round(time.time() * 1000) + clock_ahead_ms
    rule = announced("sw1", hours_ago=0.1)
    alert = POLICY.start(rule, now_ms)
    assert active_after(address, POLICY.firing(alert, rule, alert.fired_ms))
    active_after(address, POLICY.resolved(alert, rule, now_ms + 1))
    wait_for(lambda: not servers.active_alerts(address, POLICY.name), "the resolve")
    assert active_after(address, POLICY.resolved(alert, rule, now_ms + 1)) == []
    assert active_after(address, POLICY.firing(POLICY.start(rule, now_ms + 2), rule, now_ms))


def test_any_name_is_a_valid_label(address):
    name = '链路 "<script>" {{ .Labels }} =1+1'
    rule = announced(name, antecedent=[name + "\x00"])
    alert = POLICY.start(rule, round(time.time() * 1000))
    (active,) = active_after(address, POLICY.firing(alert, rule, alert.fired_ms))
    assert active["labels"]["key"] == name
