"""CPU time to decode messages and to read files. Run `python -m benchmarks.speed.decoding`."""

import random
import statistics
import tempfile
import time
from pathlib import Path

import orjson
from confluent_kafka import Message

from foreshock.timestamps import rfc3339
from foreshock_worker.cli import configure
from foreshock_worker.files.reading import read_files
from foreshock_worker.formats.events import Events
from foreshock_worker.formats.sources import topic_decoder
from foreshock_worker.formats.times import NEVER_MS

BATCH = 10_000

# Each holds the same three values. The last is a preset, with conditions and a list to go through.
SHAPES = {
    "plain": ([], lambda key, name, at: {"key": key, "type": name, "time": at}),
    "nested": (
        ["--preset", "ecs"],
        lambda key, name, at: {"@timestamp": at, "host": {"name": key}, "event": {"action": name}},
    ),
    "alertmanager": (
        ["--preset", "alertmanager"],
        lambda key, name, at: {
            "alerts": [
                {"status": "firing", "labels": {"alertname": name, "instance": key}, "startsAt": at}
            ]
        },
    ),
}

FILES = {
    "csv": ("key,type,time\n", lambda key, name, ms: f"{key},{name},{ms}\n"),
    "rfc3339.csv": ("key,type,time\n", lambda key, name, ms: f"{key},{name},{rfc3339(ms)}\n"),
    "jsonl": ("", lambda key, name, ms: f'{{"key":"{key}","type":"{name}","time":{ms}}}\n'),
    "spmf": ("", lambda key, name, ms: f"{name.removeprefix('alarm_')}|{ms}\n"),
}


def made_up(count):
    pick = random.Random(1).randrange
    start_ms = 1_772_359_200_000
    return [(f"sw{pick(1000)}/eth7", f"alarm_{pick(20)}", start_ms + 37 * n) for n in range(count)]


def decoding_speeds(count=200_000, runs=7):
    """Messages per CPU-second for each shape: medians of runs that take turns."""
    rows = made_up(count)
    jobs = {
        name: decoding(
            flags, [orjson.dumps(shape(key, kind, rfc3339(ms))) for key, kind, ms in rows]
        )
        for name, (flags, shape) in SHAPES.items()
    }
    return speeds_of(jobs, count, runs)


def nested_against_plain(count=200_000, runs=7):
    """The speed of nested JSON with RFC 3339 times, as a share of the plain shape's."""
    speeds = decoding_speeds(count, runs)
    return speeds["nested"] / speeds["plain"]


def reading_speeds(count=200_000, runs=7):
    """Events per CPU-second for each kind of file, at one event a line."""
    rows, config = made_up(count), configure(["inspect"], {})
    with tempfile.TemporaryDirectory() as folder:
        jobs = {}
        for name, (header, line) in FILES.items():
            path = Path(folder, f"events.{name}")
            path.write_text(header + "".join(line(*row) for row in rows))
            jobs[name] = lambda path=path: len(read_files([str(path)], config)[0])
        return speeds_of(jobs, count, runs)


def decoding(flags, payloads):
    decoder = topic_decoder("events", configure(["inspect", *flags], {}))
    messages = [Message(value=payload) for payload in payloads]
    batches = [messages[start : start + BATCH] for start in range(0, len(messages), BATCH)]

    def decode(batch):
        events = Events()
        decoder.decode_batch(batch, events, NEVER_MS)
        return len(events)

    return lambda: sum(map(decode, batches))


def speeds_of(jobs, count, runs):
    spent_s = {name: [] for name in jobs}
    for _ in range(runs):
        for name, job in jobs.items():
            started_s = time.process_time()
            found = job()
            spent_s[name].append(time.process_time() - started_s)
            assert found == count, f"{name} gave {found} events of {count}"
    return {name: count / statistics.median(times) for name, times in spent_s.items()}


if __name__ == "__main__":
    for label, speed in (decoding_speeds() | reading_speeds()).items():
        print(f"{label:14}{speed:12,.0f} events per CPU-second")
