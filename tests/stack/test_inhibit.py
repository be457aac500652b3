"""The written inhibit rules, on the real Alertmanager."""

from contextlib import contextmanager

import pytest

from foreshock_worker.alerting import inhibit_rules
from foreshock_worker.alerting.inhibiting import Inhibiting, choose
from tests.kafka.waiting import wait_for
from tests.stack import servers
from tests.stack.servers import fire, held_back
from tests.worker.output.samples import rule

pytestmark = pytest.mark.stack

ODD_NAMES = [
    'a"b',
    "a\\",
    "a\\n",
    "a,b}",
    "it's",
    "a|.*",
    "a\nb: c # d",
    " 链路 😀",
    "\x07\x85\uffff",
]


@contextmanager
def inhibiting(folder, findings):
    text = "\n".join(inhibit_rules.lines(choose(findings, Inhibiting()).inhibitions, Inhibiting()))
    with servers.alertmanager(folder, servers.free_address(), text) as address:
        yield address


def test_only_symptoms_on_the_key_of_their_cause_are_held_back(tmp_path):
    ring = [rule([a], [b], key=None, pool="all", id=a) for a, b in ("ab", "bc", "ca")]
    with inhibiting(tmp_path, ring) as address:
        fire(address, ("a", "sw1"), ("b", "sw1"), ("c", "sw1"), ("b", "sw2"), ("a", ""), ("b", ""))
        fire(address, ("a", "sw3", ("source", "foreshock")), ("b", "sw3"))
        wait_for(lambda: len(held_back(address)) >= 2, "the inhibitor to see the alerts")
        assert held_back(address) == {("b", "sw1"), ("c", "sw1")}


def test_a_name_matches_only_itself(tmp_path):
    rules = [rule([name], [f"{name}!"], key=key) for name in ODD_NAMES for key in (name, "other")]
    with inhibiting(tmp_path, rules) as address:
        for name in ODD_NAMES:
            fire(address, *((each, key) for each in (name, f"{name}!") for key in ("a", name)))
        expected = {(f"{name}!", name) for name in ODD_NAMES}
        wait_for(lambda: held_back(address) >= expected, "every symptom", timeout_s=10)
        assert held_back(address) == expected
