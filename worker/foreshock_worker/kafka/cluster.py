"""Questions to the cluster about topics and offsets. Each may raise KafkaException.

librdkafka's admin client remembers who leads a partition or a group, and does not look again when
a broker answers that it no longer does. So leaders are looked up before each question, and a
group's offsets are asked of a consumer, which follows its coordinator.
"""

import time
from collections.abc import Callable, Iterable
from functools import partial
from threading import Lock
from typing import Self, TypeVar

from confluent_kafka import Consumer, IsolationLevel, KafkaError, KafkaException, TopicPartition
from confluent_kafka.admin import ClusterMetadata, ConfigResource, OffsetSpec, ResourceType

from foreshock_worker.errors import Failure
from foreshock_worker.kafka import clients
from foreshock_worker.kafka.failures import is_permanent
from foreshock_worker.kafka.settings import Connection

PATIENCE_S = 10.0
# A broker that has hung gets no longer than this, so that there is time to ask another.
ATTEMPT_S = 3.0
PAUSE_S = 0.1
REACH_EVERY_S = 0.5
# A leader that waits for its followers to trim holds up every later request on the connection.
FOLLOWERS_S = 1.0

T = TypeVar("T")
# A topic and the number of one of its partitions.
Place = tuple[str, int]
Offsets = dict[Place, int]


class Unreachable(Failure):
    """No broker answered."""


class Cluster:
    """A cluster that has answered. Building one raises Failure, with the reason, if none does.

    Threads may share it. Close it, or use it in a `with` statement.
    """

    def __init__(self, connection: Connection, patience_s: float = PATIENCE_S) -> None:
        self.connection = connection
        self._errors: list[KafkaError] = []
        self._observers: dict[str, Consumer] = {}
        self._observers_lock = Lock()
        try:
            self.admin = clients.admin(connection, {"error_cb": self._errors.append})
        except KafkaException as exception:
            raise self._refusal(exception.args[0]) from None
        try:
            # librdkafka's mock cluster makes topics on first use, and cannot describe or trim them.
            self.embedded = self._reach(patience_s).startswith("mockCluster")
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        for observer in self._observers.values():
            observer.close()
        clients.close(self.admin)

    def describe(self, topic: str) -> ClusterMetadata:
        """The live brokers, and one topic, which has no partitions if it does not exist."""
        return self._ask(partial(self._describe, topic))

    def partitions(self, topic: str) -> int:
        """How many partitions a topic has: 0 if it does not exist."""
        return len(self.describe(topic).topics[topic].partitions)

    def every_partition(self, topics: Iterable[str]) -> list[Place]:
        return [(topic, number) for topic in topics for number in range(self.partitions(topic))]

    def settings(self, topic: str) -> dict[str, str]:
        resource = ConfigResource(ResourceType.TOPIC, topic)

        def question() -> dict[str, str]:
            answer = self.admin.describe_configs([resource], request_timeout=ATTEMPT_S)[resource]
            return {name: entry.value for name, entry in answer.result().items()}

        return self._ask(question, [topic])

    def starts(self, places: Iterable[Place]) -> Offsets:
        """The offset of the oldest record that each partition still has."""
        return self._offsets(places, OffsetSpec.earliest(), IsolationLevel.READ_UNCOMMITTED)

    def ends(
        self, places: Iterable[Place], committed: bool = False, patience_s: float = PATIENCE_S
    ) -> Offsets:
        """Each partition's next offset or, with `committed`, its first in an open transaction."""
        level = IsolationLevel.READ_COMMITTED if committed else IsolationLevel.READ_UNCOMMITTED
        return self._offsets(places, OffsetSpec.latest(), level, patience_s)

    def committed_offsets(self, role: str, places: Iterable[Place]) -> Offsets:
        """A group's committed offsets, negative where it has none."""
        if not (wanted := [TopicPartition(*place) for place in places]):
            return {}
        observer = self._observer(role)

        def question() -> Offsets:
            if (message := observer.poll(0)) is not None:
                raise KafkaException(message.error())
            found = observer.committed(wanted, ATTEMPT_S)
            if errors := [each.error for each in found if each.error]:
                raise KafkaException(errors[0])
            return {(each.topic, each.partition): each.offset for each in found}

        return self._ask(question)

    def unread(self, role: str, ends: Offsets) -> Offsets:
        """How many offsets a group has yet to commit, of those that are left before these."""
        committed, starts = self.committed_offsets(role, ends), self.starts(ends)
        return {at: max(0, end - max(committed[at], starts[at])) for at, end in ends.items()}

    def has_read(self, role: str, ends: Offsets) -> bool:
        """Whether a group has committed everything that is left before these offsets."""
        return not any(self.unread(role, ends).values())

    def trim(self, offsets: Offsets) -> None:
        """Delete each partition's records before its offset."""
        if offsets and not self.embedded:
            self._ask(partial(self._delete_records, offsets), {topic for topic, _ in offsets})

    def _ask(
        self, question: Callable[[], T], topics: Iterable[str] = (), patience_s: float = PATIENCE_S
    ) -> T:
        """Look up the topics' leaders and ask, again and again while a leader is being chosen."""
        deadline_s = time.monotonic() + patience_s
        while True:
            self._serve_callbacks()
            try:
                for topic in topics:
                    self._describe(topic)
                return question()
            except KafkaException as exception:
                if is_permanent(exception.args[0]) or time.monotonic() >= deadline_s:
                    raise
            time.sleep(PAUSE_S)

    def _describe(self, topic: str) -> ClusterMetadata:
        """This always asks a broker, and the admin client remembers the answer."""
        metadata = self.admin.list_topics(topic, timeout=ATTEMPT_S)
        error = metadata.topics[topic].error
        if error and error.code() != KafkaError.UNKNOWN_TOPIC_OR_PART:
            raise KafkaException(error)
        return metadata

    def _offsets(
        self,
        places: Iterable[Place],
        spec: OffsetSpec,
        level: IsolationLevel,
        patience_s: float = PATIENCE_S,
    ) -> Offsets:
        if not (request := {TopicPartition(*place): spec for place in places}):
            return {}

        def question() -> Offsets:
            answers = self.admin.list_offsets(
                request, isolation_level=level, request_timeout=ATTEMPT_S
            )
            found = {(at.topic, at.partition): each.result().offset for at, each in answers.items()}
            # librdkafka gives no error if a request fails once the leader is known, only no offset.
            if min(found.values()) < 0:
                raise KafkaException(KafkaError(KafkaError._TRANSPORT, "a leader did not answer"))
            return found

        return self._ask(question, {at.topic for at in request}, patience_s)

    def _delete_records(self, offsets: Offsets) -> None:
        cuts = [TopicPartition(*place, offset) for place, offset in offsets.items()]
        answers = self.admin.delete_records(
            cuts, request_timeout=ATTEMPT_S, operation_timeout=FOLLOWERS_S
        )
        for answer in answers.values():
            try:
                answer.result()
            except KafkaException as exception:
                # The leader has trimmed, and a slow follower does the same after its next fetch.
                if exception.args[0].code() != KafkaError.REQUEST_TIMED_OUT:
                    raise

    def _observer(self, role: str) -> Consumer:
        """A consumer that has a group's id, but never joins it."""
        with self._observers_lock:
            if role not in self._observers:
                self._observers[role] = clients.consumer(self.connection, role)
            return self._observers[role]

    def _serve_callbacks(self) -> list[KafkaError]:
        """Let waiting log lines out, and take the errors that came with them."""
        self.admin.poll(0)
        errors = [each for each in self._errors if each.code() != KafkaError._ALL_BROKERS_DOWN]
        self._errors.clear()
        return errors

    def _reach(self, patience_s: float) -> str:
        """Wait for a broker, and give the cluster's id."""
        deadline_s = time.monotonic() + patience_s
        reason = "no answer"
        while time.monotonic() < deadline_s:
            try:
                return str(self.admin.cluster_id(timeout=REACH_EVERY_S))
            except KafkaException:
                for error in self._serve_callbacks():
                    if _is_refusal(error):
                        raise self._refusal(error) from None
                    reason = self.connection.redact(error.str())
        raise Unreachable(f"cannot reach Kafka at {self.connection.brokers}: {reason}")

    def _refusal(self, error: KafkaError) -> Failure:
        reason = self.connection.redact(error.str())
        return Failure(f"cannot sign in to Kafka at {self.connection.brokers}: {reason}")


def _is_refusal(error: KafkaError) -> bool:
    """Whether the password or a certificate is wrong, and not just the connection broken."""
    broken = "Broker transport failure" in error.str() or "Disconnected" in error.str()
    return error.code() in (KafkaError._AUTHENTICATION, KafkaError._SSL) and not broken
