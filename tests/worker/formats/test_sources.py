import random

import msgpack
import pytest

from foreshock import Miner
from foreshock.values import SettingError
from foreshock_worker.errors import UsageError
from foreshock_worker.formats.sources import topic_decoders
from tests.worker.formats.samples import AT, AT_MS, accepted, config, decode, read, rejected

TWO_SOURCES = """
[[sources]]
topics = ["logs"]
files = ["logs*.jsonl"]
preset = "ecs"
pool_field = "host.geo.name"

[[sources]]
topics = ["metrics", "more-metrics"]
files = ["*.csv"]
key_field = "host"

[[sources.thresholds]]
field = "temp"
above = 80
type = "hot"

[[sources]]
topics = ["packed"]
input_format = "msgpack"
"""
GAUGES = """
thresholds = [
    {field = "temp", above = 80, type = "hot"},
    {field = "temp", below = 5.5, type = "cold", where = "room=lab"},
    {field = "load", above = 1000, type = "busy", resolution = "1m"},
]
"""
LOG = {"@timestamp": AT, "host": {"name": "h", "geo": {"name": "oslo"}}, "event": {"action": "oom"}}


def reading(**fields):
    return {"key": "k", "time": AT} | fields


def test_the_default_topic_is_read_only_when_no_other_is_named(write):
    file = write("f.toml", TWO_SOURCES)
    grouped = ["logs", "metrics", "more-metrics", "packed"]
    assert list(topic_decoders(config())) == ["events"]
    assert list(topic_decoders(config("--config", file))) == grouped
    assert list(topic_decoders(config("--config", file, "--topics", "a, logs"))) == ["a", *grouped]


def test_each_group_of_topics_has_its_own_format_and_mapping(write):
    flags = ["--config", write("f.toml", TWO_SOURCES), "--pool", "site", "--key-field", "other"]
    metric = {"host": "h", "temp": 81, "time": AT, "site": "oslo"}
    packed = msgpack.packb({"key": "h", "type": "down", "time": AT, "site": "oslo"})
    assert decode([LOG], *flags, topic="logs")[0] == [("h", "oom", AT, "oslo")]
    assert decode([metric], *flags, topic="metrics")[0] == [("h", "hot", AT, "oslo")]
    assert decode([packed], *flags, topic="packed")[0] == [("h", "down", AT, "oslo")]


def test_files_of_alarms_and_of_readings_meet_on_one_key(write):
    logs = write("logs-1.jsonl", f'{{"@timestamp":"{AT}","host.name":"h","event.action":"oom"}}')
    metrics = write("m.csv", f"Host;Time;Temp\nh;{AT};80,5\nh;{AT};\nh;{AT};79,5\n")
    found = read(logs, metrics, "--config", write("f.toml", TWO_SOURCES))
    assert found == [("h", "oom", AT), ("h", "hot", AT)]


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ('sources = [{topics = "a"}, {topics = "a"}]', "more than one"),
        ('sources = [{topics = "a", input_format = "csv"}]', "csv is for files"),
        ('sources = [{preset = "ecs"}]', "needs topics or files"),
        ('sources = [{topics = "a", key_feild = "x"}]', "did you mean key_field"),
        ('[sources]\ntopics = "a"', "double"),
        ('thresholds = [{field = "x", type = "t"}]', "above or below"),
        ('thresholds = [{field = "x", type = "t", above = nan}]', "above: expected a number"),
    ],
)
def test_a_wrong_table_is_refused_by_name(write, text, named):
    with pytest.raises((UsageError, SettingError), match=named):
        topic_decoders(config("--config", write("f.toml", text)))


@pytest.mark.parametrize(
    ("fields", "types"),
    [
        ({"temp": 80}, []),
        ({"temp": 80.1, "type": "gauge"}, ["hot"]),
        ({"temp": "81", "load": "1,200.5"}, ["hot", "busy"]),
        ({"load": "1.200,5"}, ["busy"]),
        ({"load": "1 200"}, ["busy"]),
        ({"temp": 5}, []),
        ({"temp": 5, "room": "lab"}, ["cold"]),
        ({"other": 1}, []),
    ],
)
def test_a_reading_past_a_threshold_is_an_event(write, fields, types):
    found = accepted(reading(**fields), "--config", write("f.toml", GAUGES))
    assert found == [("k", name, AT) for name in types]


@pytest.mark.parametrize("value", ["hot", "nan", "1,234", [90], {"value": 90}])
def test_a_reading_that_is_no_number_is_rejected(write, value):
    assert rejected(reading(temp=value), "--config", write("f.toml", GAUGES))[0] == "bad_value"


def test_a_named_type_field_adds_to_the_thresholds(write):
    flags = ["--config", write("f.toml", GAUGES), "--type-field", "alarm"]
    found, _ = decode([reading(temp=90, alarm="fan"), reading(temp=20)], *flags)
    assert found == [("k", "fan", AT), ("k", "hot", AT)]


def test_fast_readings_are_stored_once_for_each_resolution(write):
    readings = [reading(load=2000, time=AT_MS + second * 1000) for second in range(120)]
    found, _ = decode(readings, "--config", write("f.toml", GAUGES))
    assert sorted({time for _, _, time in found}) == [AT, "2026-03-01T10:01:00.000Z"]


def test_a_value_that_stays_high_counts_once_in_any_order_and_on_any_worker(write):
    flags = ["--config", write("f.toml", GAUGES)]
    # Six runs of 50 high readings, ten seconds apart.
    readings = [reading(temp=90 * (n % 100 < 50), time=AT_MS + n * 10_000) for n in range(600)]
    random.Random(1).shuffle(readings)
    miner = Miner(debounce="15s", max_length=1, episodes="serial")
    for worker in range(3):
        for row in decode(readings[worker::3], *flags)[0]:
            miner.add(*row)
    assert [(each["events"], each["support"]) for each in miner.findings()] == [(["hot"], 6)]
