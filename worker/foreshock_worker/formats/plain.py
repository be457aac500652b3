"""Writes events in the plain shape, which a worker reads with no input settings."""

from collections.abc import Iterator
from dataclasses import dataclass

import orjson

from foreshock.timestamps import rfc3339
from foreshock.values import setting
from foreshock_worker.errors import UsageError
from foreshock_worker.formats.events import Events
from foreshock_worker.formats.settings import DEFAULT_TOPIC, topic_name


@dataclass(frozen=True)
class Destination:
    """Where events are sent."""

    topic: str = setting(DEFAULT_TOPIC, topic_name, "the topic to write to; made if it is missing")


def plain_messages(events: Events, pool_field: str | None = None) -> Iterator[tuple[bytes, bytes]]:
    """The Kafka key and value of each event. Its pool stays in the field that `pool` names."""
    own = {"key": events.keys, "type": events.types, "time": None}
    if pool_field in own and events.pools != own[pool_field]:
        raise UsageError(f"pool: the plain shape has its own field named {pool_field}")
    return _encoded(events, (pool_field or "").removeprefix("$."))


def _encoded(events: Events, pool_field: str) -> Iterator[tuple[bytes, bytes]]:
    for index, key in enumerate(events.keys):
        record = {"key": key, "type": events.types[index], "time": rfc3339(events.times_ms[index])}
        if events.pools:
            record[pool_field] = events.pools[index]
        yield key.encode(), orjson.dumps(record)
