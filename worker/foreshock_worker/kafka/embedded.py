"""A broker inside this process, for the demo and the quick tests: librdkafka's mock cluster.

It listens on loopback, gives every topic four partitions on first use, keeps only the last 5 MiB
of a partition, never compacts, and shows aborted transactions.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from confluent_kafka import Producer


@contextmanager
def embedded_broker() -> Iterator[str]:
    """Run the broker, and give its address."""
    with Producer({"test.mock.num.brokers": 1, "log_level": 0}) as host:
        [broker] = host.list_topics(timeout=10).brokers.values()
        yield f"{broker.host}:{broker.port}"
