"""Each format's speed against plain JSON, and templates against Drain3.

Run `python -m benchmarks.speed.formats`. A number after it scales the work.
"""

import csv
import gzip
import subprocess
import sys
from collections import defaultdict
from datetime import UTC, datetime

import orjson

from benchmarks.speed.decoding import decoding, made_up, speeds_of
from foreshock.timestamps import rfc3339
from foreshock_worker.formats.templates import Masks
from tests.data import DATA
from tests.kafka.java import cached
from tests.worker.formats import schemas

LOGS = DATA / "logs"


def _stamp(time_ms):
    moment = datetime.fromtimestamp(time_ms / 1000, UTC)
    return f"{moment:%b} {moment.day:2} {moment:%H:%M:%S}"


# Each holds a key, a type and a time, the time as the format usually has it.
PAYLOADS = {
    "json": lambda key, name, ms: orjson.dumps({"key": key, "type": name, "time": rfc3339(ms)}),
    "avro": lambda key, name, ms: schemas.framed(
        1, schemas.avro(schemas.PARSED_ALARM, {"key": key, "type": name, "time": ms})
    ),
    "protobuf": lambda *event: schemas.framed(2, b"\0" + schemas.protobuf_alarm(*event)),
    "syslog 5424": lambda key, name, ms: f"<28>1 {rfc3339(ms)} {key} app 7 - - {name}".encode(),
    "syslog 3164": lambda key, name, ms: f"<28>{_stamp(ms)} {key} app[7]: {name}".encode(),
}


def format_speeds(count, runs):
    """Messages per CPU-second: medians of runs that take turns."""
    rows = made_up(count)
    with schemas.fake_registry() as registry:
        schemas.register(registry, 1, schemas.ALARM_AVRO)
        schemas.register(registry, 2, schemas.ALARM_PROTO, "PROTOBUF")
        jobs = {}
        for name, payload in PAYLOADS.items():
            flags = ["--input-format", name.split()[0], "--schema-registry", registry.url]
            jobs[name] = decoding(flags, [payload(*row) for row in rows])
        return speeds_of(jobs, count, runs)


def labelled_logs():
    """For each of Loghub's samples, its lines with the templates that its authors gave them."""
    logs = {}
    for path in sorted(LOGS.glob("*.csv.gz")):
        with gzip.open(path, "rt", encoding="utf-8", newline="") as file:
            rows = [(row["Content"], row["EventId"]) for row in csv.DictReader(file)]
        logs[path.name.partition(".")[0]] = rows
    return logs


def masks():
    return Masks(()).apply


def _install_drain3():
    """Apart, since it is no dependency. It runs on our cachetools, which is newer than its own."""
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "drain3==0.9.11", "--target"]
    sys.path.append(str(cached("drain3", [], lambda to: subprocess.run([*pip, to], check=True))))


def drain3():
    from drain3 import TemplateMiner
    from drain3.template_miner_config import TemplateMinerConfig

    miner = TemplateMiner(config=TemplateMinerConfig())
    return lambda line: miner.add_log_message(line)["cluster_id"]


def grouping_accuracies(new_grouper=masks):
    """The share of each log's lines that are grouped with exactly the lines of their label."""
    accuracies = {}
    for name, rows in labelled_logs().items():
        group_of, found, labelled = new_grouper(), defaultdict(set), defaultdict(set)
        for number, (line, label) in enumerate(rows):
            found[group_of(line)].add(number)
            labelled[label].add(number)
        right = set(map(frozenset, found.values())) & set(map(frozenset, labelled.values()))
        accuracies[name] = sum(map(len, right)) / len(rows)
    return accuracies


def template_speeds(runs):
    """Lines per CPU-second. Each log starts with a new grouper."""
    logs = [[line for line, _ in rows] for rows in labelled_logs().values()]

    def job(new_grouper):
        return lambda: sum(len(list(map(new_grouper(), lines))) for lines in logs)

    return speeds_of({"masks": job(masks), "drain3": job(drain3)}, sum(map(len, logs)), runs)


def _print_against(speeds, base):
    for name, speed in speeds.items():
        print(f"{name:14}{speed:12,.0f} per CPU-second{speed / speeds[base]:8.2f} of {base}")


def main(scale=1.0):
    runs = max(1, round(7 * scale))
    _print_against(format_speeds(int(200_000 * scale), runs), "json")
    if not LOGS.is_dir():
        sys.exit(f"The templates need Loghub's samples in {LOGS}.")
    _install_drain3()
    _print_against(template_speeds(runs), "drain3")
    for grouper in (masks, drain3):
        accuracies = grouping_accuracies(grouper)
        each = ", ".join(f"{name} {accuracy:.2f}" for name, accuracy in accuracies.items())
        mean = sum(accuracies.values()) / len(accuracies)
        print(f"{grouper.__name__:14}grouping accuracy {mean:.2f}: {each}")


if __name__ == "__main__":
    main(*map(float, sys.argv[1:]))
