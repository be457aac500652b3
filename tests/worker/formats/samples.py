"""Sample input for each preset, and short ways to decode messages and read files."""

import csv
from pathlib import Path

import orjson
from confluent_kafka import Message

from foreshock.timestamps import rfc3339
from foreshock_worker.cli import configure
from foreshock_worker.files import read_events
from foreshock_worker.formats.events import Events
from foreshock_worker.formats.sources import topic_decoder
from foreshock_worker.formats.times import NEVER_MS

SHAPES = Path(__file__).parent / "shapes"
PRESETS = sorted(path.stem for path in SHAPES.glob("*.jsonl"))
AT = "2026-03-01T10:00:00.000Z"
AT_MS = 1_772_359_200_000


def expected(file):
    """The (key, type, time) rows in a sample."""
    with open(SHAPES / "expected.csv", encoding="utf-8") as table:
        return [tuple(row[1:]) for row in csv.reader(table) if row[0] == file]


def rows(events):
    columns = [events.keys, events.types, map(rfc3339, events.times_ms)]
    return list(zip(*columns, *([events.pools] if events.pools else []), strict=True))


def config(*flags):
    return configure(["inspect", *map(str, flags)], {})


def message(value, **more):
    return Message(value=value if isinstance(value, bytes | None) else orjson.dumps(value), **more)


def decode(values, *flags, topic="events", latest_ms=NEVER_MS):
    """The rows and the outcome of messages, or of their values."""
    messages = [each if isinstance(each, Message) else message(each) for each in values]
    events = Events()
    outcome = topic_decoder(topic, config(*flags)).decode_batch(messages, events, latest_ms)
    return rows(events), outcome


def accepted(value, *flags):
    found, outcome = decode([value], *flags)
    assert not outcome.rejected
    return found


def rejected(value, *flags):
    """The reason and the detail."""
    found, outcome = decode([value], *flags)
    assert not found
    [(_, reason, detail)] = outcome.rejected
    return reason, detail


def read(*arguments):
    given = config(*arguments)
    return rows(read_events(given.args.files, given))
