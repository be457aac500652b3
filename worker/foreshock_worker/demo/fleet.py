"""The alarms of a made-up fleet of switches: named cascades among noise.

Each day one switch develops a fault, which sets off its cascade a few times a day for some days.
Two more faults roam the fleet: one spreads from a spine to its leaves, and one takes hours.
An hour's alarms depend only on the hour's number, so any stretch can be made again exactly.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from random import Random
from typing import NamedTuple

from foreshock.values import HOUR_MS
from foreshock_worker.formats.events import Events

SECOND_MS = 1000
FAULT_DAYS = 5
CASCADES_A_DAY = 7
# The extra cascades in each hour, while the fleet is being watched.
BUSY_HOUR = 60
LONGEST_CASCADE_MS = 6 * HOUR_MS


class FleetEvent(NamedTuple):
    time_ms: int
    key: str
    type: str


class Step(NamedTuple):
    type: str
    lag_s: int
    chance: float
    # Whether it shows on the leaves of the switch, and not on the switch.
    spreads: bool = False


class Cascade(NamedTuple):
    """The causes come in any order. Each effect may follow the step before it."""

    name: str
    causes: tuple[str, ...]
    effects: tuple[Step, ...]


class PlantedFault(NamedTuple):
    switch: str
    cascade: Cascade


CASCADES = (
    Cascade(
        "dying optic",
        ("rx_power_low",),
        (Step("crc_errors", 45, 0.95), Step("link_down", 30, 0.85)),
    ),
    Cascade(
        "failing fan",
        ("fan_stalled",),
        (Step("temp_high", 140, 0.9), Step("asic_throttled", 60, 0.75)),
    ),
    Cascade("flapping uplink", ("link_down",), (Step("bgp_down", 9, 0.9),)),
    Cascade(
        "bridging loop",
        ("stp_change",),
        (Step("broadcast_storm", 4, 0.85), Step("cpu_high", 20, 0.9)),
    ),
    Cascade("both feeds lost", ("psu_a_lost", "psu_b_lost"), (Step("node_down", 70, 1.0),)),
    Cascade(
        "memory leak",
        ("memory_low",),
        (Step("bgpd_restart", 170, 0.8), Step("bgp_down", 2, 1.0)),
    ),
    Cascade(
        "route leak",
        ("prefix_limit",),
        (Step("tcam_full", 25, 0.7), Step("cpu_high", 12, 0.85)),
    ),
)
SPREADING = Cascade(
    "dead line card",
    ("linecard_fail",),
    (Step("uplink_down", 6, 0.95, spreads=True), Step("ospf_down", 4, 0.9)),
)
SLOW = Cascade("worn flash", ("flash_errors",), (Step("flash_read_only", 7200, 0.85),))
SWITCHES = tuple(
    f"{site}-{role}{number}"
    for site in ("ams", "fra", "lon", "par")
    for role, count in (("spine", 2), ("leaf", 6))
    for number in range(1, count + 1)
)
SPINES = tuple(switch for switch in SWITCHES if "spine" in switch)
# Noise, as the chance of each type in any one hour on any one switch.
STRAYS = {"ntp_drift": 0.15, "snmp_timeout": 0.3, "cpu_high": 0.04, "crc_errors": 0.02}
OFFICE_HOURS = {"config_saved": 0.4, "lldp_change": 0.6, "port_up": 0.7}
BURSTS = {"auth_failure": 0.05, "mac_move": 0.1}


def links() -> list[tuple[str, str]]:
    """The topology: each spine is joined to every leaf of its site."""
    return [(spine, leaf) for spine in SPINES for leaf in _leaves_of(spine)]


def topology_csv() -> str:
    return "".join(f"{one},{other}\n" for one, other in [("spine", "leaf"), *links()])


def fault_of(day: int) -> PlantedFault:
    """The fault that begins on a day. The stride visits every switch before any comes again."""
    return PlantedFault(SWITCHES[day * 11 % len(SWITCHES)], CASCADES[day % len(CASCADES)])


def alarms_between(start_ms: int, end_ms: int, busy_from_ms: int | None = None) -> list[FleetEvent]:
    """The alarms from `start_ms` up to `end_ms`, in time order. The first fault begins at time 0.

    From `busy_from_ms` on, a cascade starts every minute or so, for someone who is watching.
    """
    hours = range((start_ms - LONGEST_CASCADE_MS) // HOUR_MS, end_ms // HOUR_MS + 1)
    alarms = [alarm for hour in hours for alarm in _starting_in(hour)]
    if busy_from_ms is not None:
        extra = (cascade for hour in hours for cascade in _extra_cascades(hour))
        alarms += (alarm for each in extra if each[0].time_ms >= busy_from_ms for alarm in each)
    return sorted(alarm for alarm in alarms if start_ms <= alarm.time_ms < end_ms)


def drill(start_ms: int) -> list[FleetEvent]:
    """The fault that spreads, on the first spine, beginning at this time."""
    return sorted(_cascade(Random(1), PlantedFault(SPINES[0], SPREADING), start_ms))


def as_events(alarms: Sequence[FleetEvent], shift_ms: int = 0) -> Events:
    keys, types = [alarm.key for alarm in alarms], [alarm.type for alarm in alarms]
    return Events(keys, types, [alarm.time_ms + shift_ms for alarm in alarms])


# A live feed asks for the same few hours each second.
@lru_cache(maxsize=8)
def _starting_in(hour: int) -> list[FleetEvent]:
    random = Random(hour)
    alarms = [alarm for switch in SWITCHES for alarm in _noise(random, switch, hour)]
    for fault in (*_faults_during(hour), *_roaming_faults(random)):
        if random.random() < CASCADES_A_DAY / 24:
            alarms += _cascade(random, fault, _moment(random, hour))
        if len(fault.cascade.causes) > 1 and random.random() < 0.7:
            # One cause alone is common, and does no harm.
            cause = random.choice(fault.cascade.causes)
            alarms.append(FleetEvent(_moment(random, hour), fault.switch, cause))
    return alarms


@lru_cache(maxsize=8)
def _extra_cascades(hour: int) -> list[list[FleetEvent]]:
    random = Random(f"busy {hour}")
    faults = [*_faults_during(hour), *(PlantedFault(spine, SPREADING) for spine in SPINES[::2])]
    chosen = random.choices(faults, k=BUSY_HOUR)
    return [list(_cascade(random, fault, _moment(random, hour))) for fault in chosen]


def _faults_during(hour: int) -> list[PlantedFault]:
    today = hour // 24
    return [fault_of(day) for day in range(max(0, today - FAULT_DAYS + 1), today + 1)]


def _roaming_faults(random: Random) -> list[PlantedFault]:
    """These strike another switch each time, so only the fleet as a whole can learn them."""
    return [
        PlantedFault(random.choice(SPINES), SPREADING),
        PlantedFault(random.choice(SWITCHES), SLOW),
    ]


def _noise(random: Random, switch: str, hour: int) -> Iterator[FleetEvent]:
    at_work = 8 <= hour % 24 < 18
    for name, chance in (STRAYS | OFFICE_HOURS if at_work else STRAYS).items():
        if random.random() < chance:
            yield FleetEvent(_moment(random, hour), switch, name)
    for name, chance in BURSTS.items():
        if random.random() < chance:
            time_ms = _moment(random, hour)
            for _ in range(random.randint(3, 15)):
                time_ms += random.randint(1, 20) * SECOND_MS
                yield FleetEvent(time_ms, switch, name)
    yield FleetEvent(
        hour * HOUR_MS + SWITCHES.index(switch) * 97 * SECOND_MS, switch, "health_report"
    )


def _cascade(random: Random, fault: PlantedFault, time_ms: int) -> Iterator[FleetEvent]:
    for number, cause in enumerate(random.sample(fault.cascade.causes, len(fault.cascade.causes))):
        time_ms += number * random.randint(5, 40) * SECOND_MS
        yield FleetEvent(time_ms, fault.switch, cause)
    yield from _effects(random, fault.cascade.effects, fault.switch, time_ms)


def _effects(
    random: Random, effects: Sequence[Step], switch: str, time_ms: int
) -> Iterator[FleetEvent]:
    if not effects:
        return
    effect, *later = effects
    for key in _leaves_of(switch) if effect.spreads else [switch]:
        if random.random() < effect.chance:
            came_ms = time_ms + round(effect.lag_s * SECOND_MS * random.lognormvariate(0, 0.2))
            yield FleetEvent(came_ms, key, effect.type)
            yield from _effects(random, later, key, came_ms)


def _leaves_of(spine: str) -> list[str]:
    site = spine.partition("-")[0]
    return [switch for switch in SWITCHES if switch.startswith(f"{site}-leaf")]


def _moment(random: Random, hour: int) -> int:
    return hour * HOUR_MS + random.randrange(HOUR_MS)
