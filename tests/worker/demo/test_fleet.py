from itertools import pairwise

from foreshock.values import DAY_MS, HOUR_MS
from foreshock_worker.demo import fleet
from foreshock_worker.demo.fleet import FAULT_DAYS, alarms_between, fault_of
from tests.data import ROOT


def test_a_stretch_is_the_same_however_it_is_cut():
    cuts = [0, 1234, DAY_MS // 3, DAY_MS + 17, 2 * DAY_MS]
    pieces = [alarms_between(start, end, DAY_MS) for start, end in pairwise(cuts)]
    assert [alarm for piece in pieces for alarm in piece] == alarms_between(0, 2 * DAY_MS, DAY_MS)


def test_a_fault_shows_on_its_own_switch_until_it_is_mended():
    fault = fault_of(0)
    alarms = alarms_between(0, 7 * DAY_MS)
    causes = [alarm for alarm in alarms if alarm.type == fault.cascade.causes[0]]
    assert len(causes) > 20
    assert {alarm.key for alarm in causes} == {fault.switch}
    assert causes[-1].time_ms < (FAULT_DAYS + 0.1) * DAY_MS


def test_a_watched_fleet_only_gains_alarms_and_only_from_then_on():
    usual, busy = (set(alarms_between(0, 3 * HOUR_MS, since)) for since in (None, HOUR_MS))
    assert usual < busy
    assert min(busy - usual).time_ms >= HOUR_MS
    assert len(busy - usual) > 2 * fleet.BUSY_HOUR


def test_a_fault_spreads_along_the_topology_that_is_shipped():
    root, *symptoms = fleet.drill(0)
    assert len(symptoms) > 6
    assert {(root.key, alarm.key) for alarm in symptoms} <= set(fleet.links())
    assert (ROOT / "examples" / "fleet-topology.csv").read_text() == fleet.topology_csv()
