"""Builds and closes every Kafka client, so that the same TLS and SASL settings reach them all."""

import logging
import warnings
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, TypeVar

from confluent_kafka import Consumer, KafkaError, KafkaException, Producer
from confluent_kafka.admin import AdminClient

from foreshock_worker.errors import UsageError
from foreshock_worker.kafka import msk
from foreshock_worker.kafka.settings import Connection

T = TypeVar("T")
Overrides = Mapping[str, Any] | None

LARGEST_MESSAGE_BYTES = 16 * 2**20

# The user's `kafka` setting overrides these, and a caller's own properties override both.
SHARED = {
    "client.id": "foreshock",
    "reconnect.backoff.max.ms": 2000,
    "socket.keepalive.enable": True,
    "socket.nagle.disable": True,
    "enable.metrics.push": False,
    # A topic made by accident would have the broker's settings, which may lose state.
    "allow.auto.create.topics": False,
    # A new topic is found this soon, and so is the successor of a leader that has gone silent.
    "topic.metadata.refresh.interval.ms": 5000,
}
PRODUCING = {
    "acks": "all",
    "enable.idempotence": True,
    "compression.type": "lz4",
    "message.max.bytes": LARGEST_MESSAGE_BYTES,
    "retry.backoff.ms": 10,
    # Only a timeout makes a producer look for the successor of a coordinator that has gone silent.
    "socket.timeout.ms": 15_000,
    # Time for a large snapshot. Readers wait this long only if a partition gets no next owner.
    "transaction.timeout.ms": 300_000,
    "queue.buffering.max.kbytes": 64 * 1024,
}
CONSUMING = {
    "enable.auto.commit": False,
    "isolation.level": "read_committed",
    "auto.offset.reset": "earliest",
    # The default is to change, to a protocol that needs Kafka 4 and refuses the next three.
    "group.protocol": "classic",
    "partition.assignment.strategy": "cooperative-sticky",
    "session.timeout.ms": 20_000,
    "heartbeat.interval.ms": 1000,
    "fetch.wait.max.ms": 100,
    "fetch.queue.backoff.ms": 10,
    # Small compressed messages swell a hundredfold once fetched. Two batches ahead is enough.
    "queued.min.messages": 40_000,
    "queued.max.messages.kbytes": 16 * 1024,
    "max.partition.fetch.bytes": 256 * 1024,
}

log = logging.getLogger("librdkafka")
log.addHandler(logging.NullHandler())
# A producer that has been fenced cannot abort, and need not: its successor has done so.
warnings.filterwarnings("ignore", r"Producer \w+ failed during close", RuntimeWarning)


def producer(connection: Connection, own: Overrides = None) -> Producer:
    """A producer whose writes every in-sync replica acknowledges."""
    return _build(Producer, connection, PRODUCING, own)


def consumer(connection: Connection, role: str = "reader", own: Overrides = None) -> Consumer:
    """A consumer of committed records in the group `NAME.role`. It commits only when told to."""
    group = {"group.id": group_of(connection, role)}
    return _build(Consumer, connection, CONSUMING | group, own)


def admin(connection: Connection, own: Overrides = None) -> AdminClient:
    return _build(AdminClient, connection, {}, own)


def close(client: Producer | Consumer | AdminClient) -> None:
    """End a client's threads and connections now, which the garbage collector may never do.

    A producer drops what it has not sent. If it has a transaction open, this waits for the abort.
    """
    if isinstance(client, Producer):
        client.purge()
    # The admin client has no `close`, and this closes all three.
    client.__exit__(None, None, None)


def fetch_metadata(client: Producer | Consumer, topic: str) -> None:
    """A new client that is used before it knows the brokers waits half a second to try again."""
    with suppress(KafkaException):
        client.list_topics(topic, timeout=1)


def group_of(connection: Connection, role: str) -> str:
    return f"{connection.name}.{role}"


class ClientLog:
    """Stands in for a logger. librdkafka's lines arrive while their client is polled."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def log(self, level: int, _format: str, facility: str, _client: str, line: str) -> None:
        # One set of properties serves producers and consumers, and each warns of the other's.
        if facility != "CONFWARN":
            told = self._connection.redact(line.partition("]: ")[2] or line)
            # A new cluster takes a moment to choose a coordinator, and the client asks again.
            loudest = logging.INFO if facility == "GETPID" else logging.WARNING
            log.log(min(level, loudest), f"{facility}: %s", told)


def _build(
    kind: Callable[[dict[str, Any]], T],
    connection: Connection,
    defaults: Mapping[str, Any],
    own: Overrides,
) -> T:
    sign_in = msk.sign_in(connection.msk_region) if connection.msk_region else {}
    properties = {**SHARED, **defaults, **sign_in, "logger": ClientLog(connection)}
    try:
        return kind(properties | connection.properties | dict(own or {}))
    except KafkaException as exception:
        error: KafkaError = exception.args[0]
        raise UsageError(f"kafka: {connection.redact(error.str())}") from None
