"""The records of NAME.routed, which is both the way to a key's owner and that owner's log."""

from array import array
from collections.abc import Iterator
from typing import NamedTuple

from foreshock.history import is_time
from foreshock_worker.decoding.events import Events
from foreshock_worker.kafka.versioned import Format

# Half of Kafka's default limit on a message.
LARGEST_RECORD_BYTES = 512 * 1024


class Batch(NamedTuple):
    """Events, as columns. They were read at `arrived_ms`. The first dates from `sent_ms`."""

    arrived_ms: int
    sent_ms: int
    keys: list[str]
    types: list[str]
    times_ms: list[int]
    pools: list[str] | None


class Sweep(NamedTuple):
    """Every event that was on an input topic by `until_ms` lies before this record.

    Idle keys are dropped here and nowhere else, so that a replay drops the same ones.
    """

    until_ms: int


FORMAT: Format[Batch | Sweep] = Format("routed", 1, [Batch, Sweep])


def pack(events: Events, arrived_ms: int, sent_ms: int) -> Iterator[bytes]:
    """As few records as fit the limit."""
    columns = (events.keys, events.types, events.times_ms, events.pools)
    value = FORMAT.pack(Batch(arrived_ms, sent_ms, *columns))
    parts = min(len(events), 1 + len(value) // LARGEST_RECORD_BYTES)
    if parts == 1:
        yield value
        return
    step = -(-len(events) // parts)
    for start in range(0, len(events), step):
        cut = slice(start, start + step)
        pools = events.pools and events.pools[cut]
        part = Events(events.keys[cut], events.types[cut], events.times_ms[cut], pools)
        yield from pack(part, arrived_ms, sent_ms)


def unpack(value: bytes | None) -> Batch | Sweep:
    """Raises Damaged unless the record is safe to hand to the engine."""
    record = FORMAT.unpack(value)
    if not (_are_times([record.until_ms]) if isinstance(record, Sweep) else _is_sound(record)):
        raise FORMAT.damaged()
    return record


def _is_sound(batch: Batch) -> bool:
    texts = [batch.keys, batch.types] + ([] if batch.pools is None else [batch.pools])
    try:
        # These two refuse an item of the wrong type, far faster than a loop could.
        array("q", batch.times_ms)
        for column in texts:
            "".join(column)
    except (TypeError, OverflowError):
        return False
    return (
        all(len(column) == len(batch.times_ms) > 0 for column in texts)
        and _are_times(batch.times_ms)
        and _are_times([batch.arrived_ms, batch.sent_ms])
    )


def _are_times(times_ms: list[int]) -> bool:
    return all(abs(ms) < 2**62 and is_time(ms) for ms in (min(times_ms), max(times_ms)))
