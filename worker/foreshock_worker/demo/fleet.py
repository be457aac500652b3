"""The alarms of a made-up fleet of switches: named cascades among noise.

Each day one switch develops a fault, which sets off its cascade a few times a day for some days.
An hour's alarms depend only on the hour's number, so any stretch can be made again exactly.
"""

from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from foreshock.values import HOUR_MS
from foreshock_worker.formats.events import Events

SECOND_MS = 1000
FAULT_DAYS = 5
INCIDENTS_A_DAY = 7


class Alarm(NamedTuple):
    time_ms: int
    key: str
    type: str


class Effect(NamedTuple):
    type: str
    lag_s: int
    chance: float


class Cascade(NamedTuple):
    """The causes come in any order. Each effect may follow the step before it."""

    name: str
    causes: tuple[str, ...]
    effects: tuple[Effect, ...]


class Fault(NamedTuple):
    switch: str
    cascade: Cascade


CASCADES = (
    Cascade(
        "dying optic",
        ("rx_power_low",),
        (Effect("crc_errors", 45, 0.95), Effect("link_down", 30, 0.85)),
    ),
    Cascade(
        "failing fan",
        ("fan_stalled",),
        (Effect("temp_high", 140, 0.9), Effect("asic_throttled", 60, 0.75)),
    ),
    Cascade("flapping uplink", ("link_down",), (Effect("bgp_down", 9, 0.9),)),
    Cascade(
        "bridging loop",
        ("stp_change",),
        (Effect("broadcast_storm", 4, 0.85), Effect("cpu_high", 20, 0.9)),
    ),
    Cascade("both feeds lost", ("psu_a_lost", "psu_b_lost"), (Effect("node_down", 70, 1.0),)),
    Cascade(
        "memory leak",
        ("memory_low",),
        (Effect("bgpd_restart", 170, 0.8), Effect("bgp_down", 2, 1.0)),
    ),
    Cascade(
        "route leak",
        ("prefix_limit",),
        (Effect("tcam_full", 25, 0.7), Effect("cpu_high", 12, 0.85)),
    ),
)
SWITCHES = tuple(
    f"{site}-{role}{number}"
    for site in ("ams", "fra", "lon", "par")
    for role, count in (("spine", 2), ("leaf", 6))
    for number in range(1, count + 1)
)
# Noise, as the chance of each type in any one hour on any one switch.
STRAYS = {"ntp_drift": 0.15, "snmp_timeout": 0.3, "cpu_high": 0.04, "crc_errors": 0.02}
OFFICE_HOURS = {"config_saved": 0.4, "lldp_change": 0.6, "port_up": 0.7}
BURSTS = {"auth_failure": 0.05, "mac_move": 0.1}


def fault_of(day: int) -> Fault:
    """The fault that begins on a day. The stride visits every switch before any comes again."""
    return Fault(SWITCHES[day * 11 % len(SWITCHES)], CASCADES[day % len(CASCADES)])


def alarms_between(start_ms: int, end_ms: int, faults: int | None = None) -> list[Alarm]:
    """The alarms from `start_ms` up to `end_ms`, in time order.

    The first fault begins at time 0, and they go on for ever unless `faults` says how many.
    """
    # What starts late in an hour runs into the next, so begin an hour early.
    hours = range(start_ms // HOUR_MS - 1, end_ms // HOUR_MS + 1)
    alarms = (alarm for hour in hours for alarm in _starting_in(hour, faults))
    return sorted(alarm for alarm in alarms if start_ms <= alarm.time_ms < end_ms)


def as_events(alarms: list[Alarm], shift_ms: int = 0) -> Events:
    keys, types = [alarm.key for alarm in alarms], [alarm.type for alarm in alarms]
    return Events(keys, types, [alarm.time_ms + shift_ms for alarm in alarms])


def _starting_in(hour: int, faults: int | None) -> Iterator[Alarm]:
    random = Random(hour)
    for switch in SWITCHES:
        yield from _noise(random, switch, hour)
    today = hour // 24
    for day in range(max(0, today - FAULT_DAYS + 1), today + 1):
        if faults is None or day < faults:
            yield from _incidents(random, fault_of(day), hour)


def _noise(random: Random, switch: str, hour: int) -> Iterator[Alarm]:
    at_work = 8 <= hour % 24 < 18
    for name, chance in (STRAYS | OFFICE_HOURS if at_work else STRAYS).items():
        if random.random() < chance:
            yield Alarm(_moment(random, hour), switch, name)
    for name, chance in BURSTS.items():
        if random.random() < chance:
            time_ms = _moment(random, hour)
            for _ in range(random.randint(3, 15)):
                time_ms += random.randint(1, 20) * SECOND_MS
                yield Alarm(time_ms, switch, name)
    yield Alarm(hour * HOUR_MS + SWITCHES.index(switch) * 97 * SECOND_MS, switch, "health_report")


def _incidents(random: Random, fault: Fault, hour: int) -> Iterator[Alarm]:
    causes = fault.cascade.causes
    if random.random() < INCIDENTS_A_DAY / 24:
        time_ms = _moment(random, hour)
        for cause in random.sample(causes, len(causes)):
            time_ms += random.randint(5, 40) * SECOND_MS
            yield Alarm(time_ms, fault.switch, cause)
        for effect in fault.cascade.effects:
            if random.random() >= effect.chance:
                break
            time_ms += round(effect.lag_s * SECOND_MS * random.lognormvariate(0, 0.2))
            yield Alarm(time_ms, fault.switch, effect.type)
    if len(causes) > 1 and random.random() < 0.7:
        # One cause alone is common, and does no harm.
        yield Alarm(_moment(random, hour), fault.switch, random.choice(causes))


def _moment(random: Random, hour: int) -> int:
    return hour * HOUR_MS + random.randrange(HOUR_MS)
