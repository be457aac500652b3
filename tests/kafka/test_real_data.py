"""Real alarms and each sender's messages, through the commands and Apache Kafka."""

import csv
import random

import orjson
import pytest

from foreshock.timestamps import rfc3339
from foreshock_worker.formats.settings import presets
from foreshock_worker.kafka import routed
from tests.data import DATA, ROOT, needs_data
from tests.kafka.agreement import assert_agrees, assert_same, ids, mine_file

pytestmark = pytest.mark.kafka

SHAPES = ROOT / "tests/worker/formats/shapes"
FIELDS = ["--key-field", "device_id", "--type-field", "alarm_id", "--time-field", "start_timestamp"]


@needs_data
@pytest.mark.parametrize(
    ("name", "shuffled"), [("wireless", False), ("wireless", True), ("microwave", True)]
)
def test_telecom_alarms_give_the_findings_of_mine(real_site, tmp_path, name, shuffled):
    original = DATA / "telecom" / name / "alarms.csv"
    header, *rows = original.read_text().splitlines()
    if shuffled:
        random.Random(3).shuffle(rows)
    (tmp_path / "alarms.csv").write_text("\n".join([header, *rows]))
    real_site.start("--horizon", "none")

    sent = real_site.command("send", tmp_path / "alarms.csv", "--topic", real_site.topic, *FIELDS)

    assert sent.returncode == 0, sent.stderr
    mined = mine_file(original, *FIELDS)
    assert {each["order"] for each in mined} == {"serial", "parallel"}
    assert_agrees(real_site, mined, "--horizon", "none")
    lines = real_site.command("findings", "--format", "jsonl").stdout.splitlines()
    listed = [orjson.loads(line) for line in lines]
    assert_same(ids(listed, "episode"), ids(mined, "episode"), listed + mined)


def test_each_preset_reads_its_own_topic_in_one_worker(real_site, tmp_path):
    config = tmp_path / "foreshock.toml"
    for preset in presets():
        topic = f"{real_site.name}-{preset}"
        real_site.create(topic)
        real_site.inputs.append(topic)
        real_site.send_raw((SHAPES / f"{preset}.jsonl").read_bytes().splitlines(), topic)
        with config.open("a") as file:
            file.write(f'[[sources]]\ntopics = ["{topic}"]\npreset = "{preset}"\n')
    with open(SHAPES / "expected.csv") as file:
        rows = [row for row in csv.DictReader(file) if row["file"].endswith(".jsonl")]
    assert {row["file"] for row in rows} == {f"{preset}.jsonl" for preset in presets()}

    real_site.start("--config", config, "--horizon", "none", "--min-support", 1)
    real_site.settle()

    records = real_site.records(real_site.names.routed)
    unpacked = (routed.unpack(record.value()) for record in records)
    batches = [each.events for each in unpacked if hasattr(each, "events")]
    events = {
        (key, type, rfc3339(time_ms))
        for batch in batches
        for key, type, time_ms in zip(batch.keys, batch.types, batch.times_ms, strict=True)
    }
    assert events == {(row["key"], row["type"], row["time"]) for row in rows}
    singles = [each for each in real_site.live() if len(each.get("events", ())) == 1]
    assert {(each["key"], *each["events"]) for each in singles} == {event[:2] for event in events}
