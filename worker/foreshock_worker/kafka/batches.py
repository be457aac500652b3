"""Finds the end of a compressed batch that librdkafka will not expand.

librdkafka tells only where such a batch starts, and fetches it again for ever. A read from any
offset inside the batch fails in the same way, so a binary search finds the first that does not.
"""

from bisect import bisect_left
from collections.abc import Callable

from confluent_kafka import KafkaError, KafkaException, Message, TopicPartition

from foreshock_worker.kafka import clients
from foreshock_worker.kafka.cluster import PATIENCE_S, Cluster, Place

# Every read gives a message, an error or the end at once, even behind an open transaction.
PROBING = {
    "isolation.level": "read_uncommitted",
    "enable.partition.eof": True,
    "client.rack": "",
    "queued.min.messages": 1,
}


def cannot_expand(message: Message) -> bool:
    """Whether it stands for a damaged or huge batch. Its offset is then the first in the batch."""
    error = message.error()
    return error is not None and error.code() == KafkaError._BAD_COMPRESSION


def end_of_batch(cluster: Cluster, place: Place, start: int, check: Callable[[], None]) -> int:
    """The offset after the batch at `start`. `check` is called often, and may raise to stop."""
    offsets = range(start + 1, cluster.ends([place])[place])
    with clients.consumer(cluster.connection, own=PROBING) as consumer:

        def is_past(offset: int) -> bool:
            check()
            consumer.assign([TopicPartition(*place, offset)])
            if (first := consumer.poll(PATIENCE_S)) is None:
                raise KafkaException(KafkaError(KafkaError._TIMED_OUT, "the broker went silent"))
            if cannot_expand(first):
                return first.offset() != start
            if (error := first.error()) and error.code() != KafkaError._PARTITION_EOF:
                raise KafkaException(error)
            return True

        clients.fetch_metadata(consumer, place[0])
        return offsets.start + bisect_left(offsets, True, key=is_past)
