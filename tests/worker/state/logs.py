"""Routed records for tests that need no broker."""

from confluent_kafka import Message

from foreshock_worker.formats.events import Events
from foreshock_worker.kafka import routed


def batch(events, arrived_ms=1):
    [value] = routed.pack(Events(*map(list, zip(*events, strict=True))), arrived_ms, arrived_ms)
    return value


def tick(until_ms):
    return routed.FORMAT.pack(routed.Tick(until_ms))


def messages(values, first=0):
    return [Message("routed", 0, offset, value=value) for offset, value in enumerate(values, first)]
