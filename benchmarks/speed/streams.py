"""The inputs: made-up streams, and the public files where they are present."""

import csv
import random
from itertools import accumulate
from typing import NamedTuple
from zlib import crc32

from tests.data import DATA

START_MS = 1_772_323_200_000


class Stream(NamedTuple):
    """Columns, in order of arrival."""

    keys: list
    types: list
    times_ms: list

    @property
    def size(self):
        return len(self.keys)

    def part(self, start, stop):
        return Stream(*(column[start:stop] for column in self))


def from_rows(rows):
    return Stream(*map(list, zip(*rows, strict=True)))


def even(events, types, per_span, seed=1):
    """One key, in whole seconds, with about `per_span` events in 50 s and types of Zipf's law."""
    rng = random.Random(seed)
    names = [str(number + 1) for number in range(types)]
    kinds = rng.choices(names, [1 / (rank + 1) for rank in range(types)], k=events)
    seconds = accumulate(rng.expovariate(per_span / 50) for _ in range(events))
    return Stream([""] * events, kinds, [1000 * (1 + int(second)) for second in seconds])


def unbroken(events, types=12, seed=1):
    """One key with an event a second, so that no span holds a gap."""
    names = [f"type-{number}" for number in range(types)]
    times = range(START_MS, START_MS + 1000 * events, 1000)
    return Stream([""] * events, random.Random(seed).choices(names, k=events), list(times))


def telecom_like(keys, events, days=14, types=20, seed=1):
    """A fleet whose alarms come in short cascades and flaps, with long quiet between."""
    rng = random.Random(seed)
    names = [f"alarm-{number}" for number in range(types)]
    weights = list(accumulate(1 / (rank + 1) for rank in range(types)))
    effects = [
        rng.sample(range(cause + 1, types), min(2, types - 1 - cause)) for cause in range(types)
    ]
    lags_s = [rng.choice([2, 5, 15, 40]) for _ in names]
    labels = [f"site-{key // 50}/device-{key}" for key in range(keys)]
    rows = []
    while len(rows) < events:
        key, [kind] = rng.choice(labels), rng.choices(range(types), cum_weights=weights)
        pending = [(kind, rng.uniform(0, days * 86_400))]
        while pending:
            kind, second = pending.pop()
            rows.append((key, names[kind], START_MS + 1000 * int(second)))
            for effect in effects[kind]:
                if rng.random() < 0.2:
                    pending.append((effect, second + rng.expovariate(1 / lags_s[effect])))
            if rng.random() < 0.15:
                pending.append((kind, second + rng.uniform(5, 90)))
    return from_rows(sorted(rows[:events], key=lambda row: row[2]))


def storms(keys, types, times, seed=1):
    """Every type fires on every key within a minute, once a day."""
    rng = random.Random(seed)
    return from_rows(
        (f"device-{key}", f"alarm-{kind}", START_MS + day * 86_400_000 + rng.randrange(60_000))
        for day in range(times)
        for key in range(keys)
        for kind in range(types)
    )


def with_late(stream, share=0.1, most_ms=3_600_000, seed=1):
    """The same events, of which some arrive up to an hour late."""
    rng = random.Random(seed)

    def arrival(row):
        return row[2] + (rng.uniform(0, most_ms) if rng.random() < share else 0)

    return from_rows(sorted(zip(*stream, strict=True), key=arrival))


def telecom(name):
    with open(DATA / "telecom" / name / "alarms.csv") as file:
        return from_rows(
            (row["device_id"], row["alarm_id"], 1000 * int(row["start_timestamp"]))
            for row in csv.DictReader(file)
        )


def emdo():
    lines = (DATA / "emdo" / "sequence_40000_6_15.txt").read_text().splitlines()
    sets = (line.split("#") for line in lines)
    return from_rows(("", kind, 1000 * int(time)) for time, kinds in sets for kind in kinds.split())


def end_to_end(*streams):
    """Every key of the streams as one sequence, an hour apart, for peers that know no keys."""
    rows, end = [], 0
    for stream in streams:
        previous = shift = None
        for key, time, kind in sorted(zip(stream.keys, stream.times_ms, stream.types, strict=True)):
            if key != previous:
                previous, shift = key, end + 3_600_000 - time
            end = time + shift
            rows.append(("", str(int(kind) + 1), end))
    return from_rows(rows)


def copies(stream, keys, events):
    """A real fleet made larger: its devices over again until there are `keys`, and its days over
    again until there are `events`."""
    devices = sorted(set(stream.keys))
    labels = {device: [] for device in devices}
    for key in range(keys):
        labels[devices[key % len(devices)]].append(f"site-{key // 50}/device-{key}")
    rows, shift_ms = [], 0
    while len(rows) < events:
        for device, kind, time_ms in zip(*stream, strict=True):
            rows += [(label, kind, shift_ms + time_ms) for label in labels[device]]
        shift_ms += max(stream.times_ms)
    return from_rows(rows[:events])


def staggered(stream, most_ms):
    """The same arrivals, with each key's clock ahead by an amount of its own."""
    times_ms = [
        time_ms + crc32(key.encode()) * most_ms // 2**32 // 1000 * 1000
        for key, time_ms in zip(stream.keys, stream.times_ms, strict=True)
    ]
    return stream._replace(times_ms=times_ms)
