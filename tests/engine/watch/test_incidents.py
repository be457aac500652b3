import re
from collections import Counter
from random import Random

import pytest

from foreshock.topology import Topology
from tests.engine.watch.streams import DAY, HOUR, advance, cascades, feed, occasions, watch_with

NOW = 400 * DAY
MOST_ALARMS = 1000


def taught(history, **settings):
    watch = watch_with(warnings="off", **settings)
    feed(watch, sorted(history))
    advance(watch, NOW - DAY)
    return watch


def shape(incident):
    return [(each["type"], each["count"], each["after"]) for each in incident["alarms"]]


def test_a_cascade_is_one_incident_that_lists_what_led_to_what():
    watch = taught(cascades(occasions(Random(1), 10), psu=0, fan=20, hot=900))
    [opened] = feed(watch, [(NOW, "sw1", "psu")])
    assert advance(watch, NOW + 10) == []
    [grown] = feed(watch, [(NOW + lag, "sw1", "fan") for lag in (20, 25, 30)])
    assert advance(watch, NOW + 899) == []
    feed(watch, [(NOW + 900, "sw1", "hot")])
    [closed] = advance(watch, NOW + HOUR)
    assert opened["id"] == grown["id"] == closed["id"]
    assert (closed["state"], closed["events"], closed["root"]["type"]) == ("closed", 5, "psu")
    assert shape(closed)[:2] == [("psu", 1, None), ("fan", 3, 0)]
    assert closed["text"] == "psu on sw1, then fan and 1 more: 5 alarms in 15 min."


def test_unrelated_faults_that_overlap_on_one_key_stay_apart():
    rng = Random(2)
    history = cascades(occasions(rng, 10), psu=0, fan=20)
    watch = taught(history + cascades(occasions(rng, 10), crc=0, down=30))
    feed(watch, cascades([NOW], psu=0, crc=5, fan=20, down=35))
    incidents = sorted(map(shape, advance(watch, NOW + HOUR)))
    assert incidents == [[("crc", 1, None), ("down", 1, 0)], [("psu", 1, None), ("fan", 1, 0)]]


def test_of_simultaneous_alarms_the_root_is_the_one_that_best_predicts_the_rest():
    rng = Random(3)
    history = cascades(occasions(rng, 12), zone=0, api=0, db=0)
    history += cascades(occasions(rng, 12), api=0) + cascades(occasions(rng, 12), db=0)
    [incident] = feed(taught(history), cascades([NOW], zone=0, api=0, db=0))
    assert incident["root"]["type"] == "zone"
    assert re.fullmatch(
        "zone on sw1, with (api|db) and 1 more: 3 alarms at once.", incident["text"]
    )


def test_repeats_do_not_cost_a_record_each():
    watch = watch_with()
    records = [each for second in range(1000) for each in feed(watch, [(second, "sw1", "flap")])]
    assert len(records) == 10
    assert advance(watch, HOUR)[0]["events"] == 1000


def test_a_late_event_joins_its_incident_only_while_that_is_open():
    watch = taught(cascades(occasions(Random(4), 10), psu=0, fan=20, hot=100))
    feed(watch, cascades([NOW], psu=0, hot=100), now=NOW + 100)
    [incident] = feed(watch, [(NOW + 20, "sw1", "fan")], now=NOW + 200)
    assert [each[0] for each in shape(incident)] == ["psu", "hot", "fan"]
    feed(watch, [(NOW + DAY, "sw1", "psu")], now=NOW + DAY)
    advance(watch, NOW + DAY + HOUR)
    feed(watch, [(NOW + DAY + 20, "sw1", "fan")], now=NOW + DAY + HOUR)
    [apart] = advance(watch, NOW + DAY + HOUR)
    assert shape(apart) == [("fan", 1, None)]


def test_an_incident_from_a_backfill_is_published_only_when_it_closes():
    watch = watch_with()
    assert feed(watch, [(0, "sw1", "a"), (0, "sw2", "a")], now=500) == []
    [current] = feed(watch, [(100, "sw1", "a"), (250, "sw1", "a")], now=500)
    [past] = advance(watch, 500)
    assert (current["state"], past["state"], past["root"]["key"]) == ("open", "closed", "sw2")


def test_a_muted_link_groups_nothing():
    watch = taught(cascades(occasions(Random(5), 10), psu=0, fan=20), mute="psu => fan")
    assert len(feed(watch, cascades([NOW], psu=0, fan=20))) == 2


def test_an_alarm_that_never_rests_goes_on_in_a_new_incident():
    watch = watch_with(max_lead="1h")
    first, second = feed(watch, [(time, "sw1", "hum") for time in range(0, DAY + HOUR, 60)])
    assert (first["state"], first["events"]) == ("closed", 24 * 60 + 1)
    assert second["alarms"][0]["continued"]
    assert watch.take_score().incidents == 1


@pytest.mark.parametrize("whole_pool", [False, True])
def test_a_flood_past_the_greatest_size_costs_one_more_page(whole_pool):
    leaves = [f"leaf{number}" for number in range(MOST_ALARMS + 100)]
    times = occasions(Random(6), 8)

    def floods(times, leaves):
        downs = [each for leaf in leaves for each in cascades(times, leaf, uplink=20)]
        return cascades(times, "core", psu=0) + downs

    topology = Topology([("core", leaf) for leaf in leaves], whole_pool)
    watch = taught(floods(times, leaves[:20]), pool="all", topology=topology)
    feed(watch, floods([NOW], leaves))
    first, second = sorted(advance(watch, NOW + HOUR), key=lambda each: -each["events"])
    assert (first["root"]["key"], first["events"], second["events"]) == ("core", MOST_ALARMS, 101)


@pytest.mark.parametrize("seed", range(12))
def test_every_event_is_in_exactly_one_incident_however_it_arrives(seed):
    rng, events = Random(seed), set()
    for key in "xyz":
        events |= set(cascades(occasions(rng, 15, HOUR), key, a=0, b=rng.randint(0, 400), c=30))
        events |= {(rng.randrange(DAY), key, rng.choice("abde")) for _ in range(150)}
    arrivals = sorted(events, key=lambda event: event[0] + rng.choice([0, 0, 0, 200, 5000]))
    pooled = {"pool": "all", "topology": Topology([("x", "y")], seed % 4 == 1)}
    watch, last = watch_with(warnings="off", **pooled if seed % 2 else {}), {}
    for start in range(0, len(arrivals), 7):
        batch = arrivals[start : start + 7]
        for record in feed(watch, batch) + advance(watch, batch[0][0] - rng.choice([0, HOUR])):
            assert last.get(record["id"], {}).get("state") != "closed"
            last[record["id"]] = record
    last |= {record["id"]: record for record in advance(watch, NOW)}
    counted = Counter()
    for incident in last.values():
        assert incident["state"] == "closed"
        assert incident["events"] == sum(alarm["count"] for alarm in incident["alarms"])
        for place, alarm in enumerate(incident["alarms"]):
            counted[alarm["key"], alarm["type"]] += alarm["count"]
            assert alarm["after"] in range(place) if place else alarm["after"] is None
    assert counted == Counter(event[1:] for event in events)
    assert watch.open_incidents == 0
