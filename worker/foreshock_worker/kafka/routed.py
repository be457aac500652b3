"""The records of NAME.routed, which is both the way to a key's owner and that owner's log."""

from array import array
from collections.abc import Iterator
from typing import Any, NamedTuple

from foreshock.timestamps import is_time
from foreshock_worker.formats.events import Events
from foreshock_worker.kafka.routing import numbered
from foreshock_worker.kafka.versioned import Format

# Half of Kafka's default limit on a message.
LARGEST_RECORD_BYTES = 512 * 1024


class Batch(NamedTuple):
    """Events that the intake read at `arrived_ms`. The first message dates from `sent_ms`."""

    arrived_ms: int
    sent_ms: int
    events: Events


class Columns(NamedTuple):
    """A batch as it is written. A column of text is a list of names, and one of their numbers."""

    arrived_ms: int
    sent_ms: int
    keys: list[Any]
    types: list[Any]
    times_ms: list[int]
    pools: list[Any] | None


class Sweep(NamedTuple):
    """Every event that was on an input topic by `until_ms` lies before this record.

    Idle keys are dropped here and nowhere else, so that a replay drops the same ones.
    """

    until_ms: int


FORMAT: Format[Columns | Sweep] = Format("routed", 1, [Columns, Sweep])


def pack(events: Events, arrived_ms: int, sent_ms: int) -> Iterator[bytes]:
    """One record, or as many as it takes to fit the limit."""
    keys, types = list(numbered(events.keys)), list(numbered(events.types))
    pools = None if events.pools is None else list(numbered(events.pools))
    value = FORMAT.pack(Columns(arrived_ms, sent_ms, keys, types, events.times_ms, pools))
    parts = min(len(events), 1 + len(value) // LARGEST_RECORD_BYTES)
    if parts == 1:
        yield value
        return
    step = -(-len(events) // parts)
    for start in range(0, len(events), step):
        cut = slice(start, start + step)
        part = Events(events.keys[cut], events.types[cut], events.times_ms[cut])
        part.pools = events.pools and events.pools[cut]
        yield from pack(part, arrived_ms, sent_ms)


def unpack(value: bytes | None) -> Batch | Sweep:
    """Raises Damaged unless the record is safe to hand to the engine."""
    record = FORMAT.unpack(value)
    try:
        if isinstance(record, Sweep):
            _check_times([record.until_ms])
            return record
        _check_times([record.arrived_ms, record.sent_ms])
        _check_times(record.times_ms)
        size = len(record.times_ms)
        keys, types = _named(record.keys, size), _named(record.types, size)
        pools = None if record.pools is None else _named(record.pools, size)
    except (TypeError, ValueError, OverflowError, LookupError):
        raise FORMAT.damaged() from None
    return Batch(record.arrived_ms, record.sent_ms, Events(keys, types, record.times_ms, pools))


def _named(column: list[Any], size: int) -> list[str]:
    names, numbers = column
    if type(names) is not list or set(map(type, names)) != {str} or len(numbers) != size:
        raise ValueError("not a column of text")
    return list(map(names.__getitem__, numbers))


def _check_times(times_ms: list[int]) -> None:
    # An array refuses what is not a whole number, far faster than a loop could.
    array("q", times_ms)
    if not (is_time(min(times_ms)) and is_time(max(times_ms))):
        raise ValueError("not a time")
