"""Notices a partition that a consumer has stopped fetching with no error, as faults can cause.

Each partition is judged alone: those on other brokers may be flowing all the while.
"""

from confluent_kafka import KafkaError, KafkaException

from foreshock_worker.kafka.cluster import Cluster, Offsets, Place

LOOK_EVERY_S = 5.0
STALLED_AFTER_S = 10.0


class StallWatch:
    """The cure for a stall is a new consumer: the log keeps all that the old one missed."""

    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster
        self._due_s = 0.0
        self._reached: Offsets = {}
        self._behind_since_s: dict[Place, float] = {}

    def check(self, reached: Offsets, now_s: float) -> None:
        """Raises KafkaException once a partition has stood still for long with records to read.

        `reached` has the next offset wanted of each partition that is being fetched. Call this only
        after a fetch that has emptied the consumer's queue, where records may wait behind others.
        """
        if now_s < self._due_s:
            return
        still = dict(reached.items() & self._reached.items())
        self._due_s, self._reached = now_s + LOOK_EVERY_S, dict(reached)
        since_s = self._behind_since_s
        self._behind_since_s = {place: since_s.get(place, now_s) for place in self._behind(still)}
        for (topic, partition), behind_s in self._behind_since_s.items():
            if now_s - behind_s >= STALLED_AFTER_S:
                reason = f"fetching {topic} [{partition}] has stalled"
                raise KafkaException(KafkaError(KafkaError._TIMED_OUT, reason))

    def _behind(self, reached: Offsets) -> list[Place]:
        try:
            ends = self._cluster.ends(reached, committed=True, patience_s=0)
        except KafkaException:
            # A new consumer would do no better while a leader does not answer.
            return []
        return [place for place, end in ends.items() if end > reached[place]]
