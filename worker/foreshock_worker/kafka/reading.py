"""Reads chosen partitions of a topic, outside any group. No offset is committed."""

from collections.abc import Callable, Iterator, Mapping
from typing import Self

from confluent_kafka import Consumer, KafkaError, KafkaException, Message, TopicPartition

from foreshock_worker.kafka import clients
from foreshock_worker.kafka.cluster import Place
from foreshock_worker.kafka.settings import Connection

BATCH = 10_000
WAIT_S = 0.25
PATIENCE_S = 30.0

READING = {
    "enable.partition.eof": True,
    # With a rack, it could read from a follower, whose end may not be the partition's.
    "client.rack": "",
    # A worker restores all its partitions at once, each with a reader of its own.
    "queued.max.messages.kbytes": 8 * 1024,
}


def take(consumer: Consumer, most: int, wait_s: float) -> list[Message]:
    """What has arrived, as soon as anything has. `consume` alone would wait for all `most`."""
    first = consumer.poll(wait_s)
    return [] if first is None else [first, *consumer.consume(most - 1, 0)]


class Reader:
    """Committed records, from an offset in each partition on."""

    def __init__(self, connection: Connection, topic: str, starts: Mapping[int, int]) -> None:
        self._consumer = clients.consumer(connection, own=READING)
        clients.fetch_metadata(self._consumer, topic)
        self._consumer.assign([TopicPartition(topic, *start) for start in starts.items()])
        self._unfinished = set(starts)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._consumer.close()

    @property
    def at_end(self) -> bool:
        """Whether the end of every partition has been reached once."""
        return not self._unfinished

    def poll(self, wait_s: float = WAIT_S) -> list[Message]:
        records = []
        for message in take(self._consumer, BATCH, wait_s):
            if (error := message.error()) is None:
                records.append(message)
            elif error.code() == KafkaError._PARTITION_EOF:
                self._unfinished.discard(message.partition() or 0)
            else:
                raise KafkaException(error)
        return records

    def to_end(self, check: Callable[[], None] = lambda: None) -> Iterator[Message]:
        """Every record up to the end. `check` is called often, and may raise to stop early."""
        waited_s = 0.0
        while not self.at_end:
            check()
            records = self.poll()
            waited_s = 0.0 if records else waited_s + WAIT_S
            if waited_s > PATIENCE_S:
                raise KafkaException(KafkaError(KafkaError._TIMED_OUT, "the broker went silent"))
            yield from records


def place_of(message: Message) -> Place:
    return message.topic() or "", message.partition() or 0


def lag_of(consumer: Consumer, position: TopicPartition) -> int:
    """How far a position is from its partition's end, as of the last fetch. It asks no broker."""
    _, end = consumer.get_watermark_offsets(position, cached=True)
    return max(0, end - position.offset) if position.offset >= 0 else 0
