"""The worker's own topics: their names, their creation, and the settings that they must have."""

import time
from collections.abc import Iterable, Mapping

from confluent_kafka import KafkaError, KafkaException
from confluent_kafka.admin import ConfigResource, ResourceType
from confluent_kafka.cimpl import NewTopic

from foreshock.values import DAY_MS
from foreshock_worker.errors import Failure, UsageError
from foreshock_worker.kafka import clients
from foreshock_worker.kafka.clients import LARGEST_MESSAGE_BYTES
from foreshock_worker.kafka.cluster import PATIENCE_S, Cluster
from foreshock_worker.kafka.failures import failure_of

DEFAULT_PARTITIONS = 8

# Only whole segments are deleted or compacted, so small ones keep a topic near its live size.
SEGMENTS = {"segment.bytes": str(64 * 2**20), "segment.ms": str(DAY_MS)}
# The worker trims these itself, once a snapshot has made the older records needless.
KEPT = {"cleanup.policy": "delete", "retention.ms": "-1", "retention.bytes": "-1"}
COMPACTED = {"cleanup.policy": "compact"}
# Compaction would keep one rejection a key, and refuse those that have none.
UNCOMPACTED = {"cleanup.policy": "delete"}
REJECTED = {"retention.ms": str(30 * DAY_MS), "max.message.bytes": str(LARGEST_MESSAGE_BYTES)}

PASSING = (
    KafkaError._TIMED_OUT,
    KafkaError._TRANSPORT,
    KafkaError.NOT_CONTROLLER,
    KafkaError.REQUEST_TIMED_OUT,
    KafkaError.THROTTLING_QUOTA_EXCEEDED,
)

START_AFRESH = "go back to that, or start afresh under another --name"


class Names:
    def __init__(self, name: str) -> None:
        self.routed = f"{name}.routed"
        self.state = f"{name}.state"
        self.findings = f"{name}.findings"
        self.warnings = f"{name}.warnings"
        self.incidents = f"{name}.incidents"
        self.rejected = f"{name}.rejected"
        self.positions = f"{name}.positions"
        self.alerts = f"{name}.alerts"
        self.published = (self.findings, self.warnings, self.incidents)
        # A key has the same partition number in each of these.
        self.paired = (self.routed, self.state, *self.published)

    def refuse_as_input(self, topics: Iterable[str]) -> None:
        for topic in topics:
            if topic in (*self.paired, self.rejected, self.positions, self.alerts):
                raise UsageError(f"topics: {topic} is one of the worker's own, not an input")


def ensure_worker_topics(cluster: Cluster, partitions: int | None) -> int:
    """Create what is missing, check what is there, and give the number of partitions."""
    names = Names(cluster.connection.name)
    paired = {names.routed: KEPT, names.state: KEPT} | dict.fromkeys(names.published, COMPACTED)
    if cluster.embedded:
        for topic in (*paired, names.rejected, names.positions):
            ensure(cluster, topic, 1, {})
        return cluster.partitions(names.routed)
    existing = [count for topic in paired if (count := cluster.partitions(topic))]
    wanted = partitions or next(iter(existing), DEFAULT_PARTITIONS)
    if not existing or existing[0] == wanted:
        for topic, settings in paired.items():
            ensure(cluster, topic, wanted, settings | SEGMENTS)
        ensure(cluster, names.rejected, 1, UNCOMPACTED | REJECTED)
        ensure(cluster, names.positions, 1, COMPACTED | SEGMENTS)
    for topic in paired:
        if (count := cluster.partitions(topic)) not in (0, wanted):
            raise UsageError(
                f"{topic} has {count} partitions, not {wanted}: {', '.join(paired)} must have the"
                f" same number, which cannot change without misplacing keys; {START_AFRESH}"
            )
    single = {names.rejected: UNCOMPACTED, names.positions: COMPACTED}
    for topic, needed in (paired | single).items():
        refuse_lossy(cluster, topic, needed)
    return wanted


def ensure(cluster: Cluster, topic: str, partitions: int, settings: Mapping[str, str]) -> None:
    """Create a topic unless it exists, with the cluster's default replication."""
    if cluster.partitions(topic):
        return
    if cluster.embedded:
        # A producer's question about a topic is a use of it.
        creating = {"allow.auto.create.topics": True}
        clients.producer(cluster.connection, creating).list_topics(topic, timeout=PATIENCE_S)
        return
    request = [NewTopic(topic, partitions, config=dict(settings))]
    try:
        cluster.admin.create_topics(request, request_timeout=PATIENCE_S)[topic].result()
    except KafkaException as exception:
        error = exception.args[0]
        if error.code() in PASSING:
            raise
        if error.code() != KafkaError.TOPIC_ALREADY_EXISTS:
            raise failure_of(error, f"create the topic {topic}") from None
    # The controller answers before the brokers have heard of the topic.
    deadline = time.monotonic() + PATIENCE_S
    while not cluster.partitions(topic):
        if time.monotonic() > deadline:
            raise Failure(f"the topic {topic} was created, but has not appeared")
        time.sleep(0.05)


def settings_of(cluster: Cluster, topic: str) -> dict[str, str]:
    resource = ConfigResource(ResourceType.TOPIC, topic)
    answer = cluster.admin.describe_configs([resource], request_timeout=PATIENCE_S)[resource]
    return {name: entry.value for name, entry in answer.result().items()}


def refuse_lossy(cluster: Cluster, topic: str, needed: Mapping[str, str]) -> None:
    settings = needed if cluster.embedded else settings_of(cluster, topic)
    # A topic that never drops anything serves wherever a compacted one does.
    if not any(safe.items() <= settings.items() for safe in (needed, KEPT)):
        wrong = [f"{key}={settings[key]}" for key in needed if settings[key] != needed[key]]
        right = [f"{key}={value}" for key, value in needed.items()]
        raise UsageError(
            f"{topic} has {', '.join(wrong)}, which would lose state; set {', '.join(right)}"
        )
