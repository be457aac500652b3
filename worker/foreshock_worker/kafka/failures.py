"""Tells the Kafka errors that waiting cures from those that need a person."""

from collections.abc import Iterator
from contextlib import contextmanager

from confluent_kafka import KafkaError, KafkaException

from foreshock_worker.errors import Failure

_GRANT = "grant the ACLs that docs/security.md lists"
_RAISE_LIMIT = "raise the topic's max.message.bytes"

ADVICE = {
    KafkaError.CLUSTER_AUTHORIZATION_FAILED: _GRANT,
    KafkaError.GROUP_AUTHORIZATION_FAILED: _GRANT,
    KafkaError.TOPIC_AUTHORIZATION_FAILED: _GRANT,
    KafkaError.TRANSACTIONAL_ID_AUTHORIZATION_FAILED: _GRANT,
    KafkaError.MSG_SIZE_TOO_LARGE: _RAISE_LIMIT,
    KafkaError.RECORD_LIST_TOO_LARGE: _RAISE_LIMIT,
    KafkaError.INVALID_RECORD: "check the topic's settings",
    KafkaError.INVALID_TIMESTAMP: "check this machine's clock",
    KafkaError.POLICY_VIOLATION: "check the topic's settings",
    KafkaError.INVALID_SESSION_TIMEOUT: "set --kafka session.timeout.ms to what the broker allows",
    KafkaError.INVALID_TRANSACTION_TIMEOUT: "lower --kafka transaction.timeout.ms",
    KafkaError.GROUP_MAX_SIZE_REACHED: "run fewer workers, or raise the broker's group.max.size",
    KafkaError.INCONSISTENT_GROUP_PROTOCOL: "another program uses the group; set another --name",
    KafkaError.UNSUPPORTED_VERSION: "the broker must support transactions and deleting records",
    KafkaError.INVALID_REPLICATION_FACTOR: "set --replication-factor to what the cluster allows",
    KafkaError.TOPIC_EXCEPTION: "check the topic's name",
}


def is_permanent(error: KafkaError) -> bool:
    return error.code() in ADVICE


def failure_of(error: KafkaError, doing: str) -> Failure:
    advice = ADVICE.get(error.code())
    return Failure(f"cannot {doing}: {error.str()}" + (f"; {advice}" if advice else ""))


@contextmanager
def failing_if_permanent(doing: str) -> Iterator[None]:
    """Turn an error that would only come again into a Failure. Others pass as they are."""
    try:
        yield
    except KafkaException as exception:
        if is_permanent(exception.args[0]):
            raise failure_of(exception.args[0], doing) from None
        raise


@contextmanager
def failing(doing: str) -> Iterator[None]:
    """Turn any Kafka error into a Failure: for commands, which end where the worker waits."""
    try:
        yield
    except KafkaException as exception:
        raise failure_of(exception.args[0], doing) from None
