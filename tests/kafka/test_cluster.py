from concurrent.futures import Future
from types import SimpleNamespace

import pytest
from confluent_kafka import OFFSET_INVALID, KafkaError, KafkaException

from foreshock_worker.errors import Failure
from foreshock_worker.kafka import clients, topics
from foreshock_worker.kafka.cluster import Cluster, Unreachable
from foreshock_worker.kafka.embedded import embedded_broker
from foreshock_worker.kafka.reading import Reader
from foreshock_worker.kafka.settings import Connection
from foreshock_worker.kafka.writing import Writer
from tests.kafka.process import descriptors_of, threads_of
from tests.kafka.waiting import free_port, wait_for

PLACE = ("events", 0)


@pytest.fixture
def cluster():
    with embedded_broker() as address, Cluster(Connection(brokers=address)) as cluster:
        topics.ensure(cluster, "events", 1, {})
        yield cluster


def answer(result=None, error=None):
    future = Future()
    future.set_exception(KafkaException(KafkaError(error))) if error else future.set_result(result)
    return future


def offsets_are(monkeypatch, cluster, *answers):
    left = list(answers)
    monkeypatch.setattr(
        cluster.admin, "list_offsets", lambda request, **_: {at: left.pop(0) for at in request}
    )


def test_an_offset_that_no_leader_gave_is_an_error(cluster, monkeypatch):
    offsets_are(monkeypatch, cluster, answer(SimpleNamespace(offset=OFFSET_INVALID)))
    with pytest.raises(KafkaException, match="did not answer"):
        cluster.ends([PLACE], patience_s=0)


def test_a_question_is_asked_again_while_a_leader_is_chosen(cluster, monkeypatch):
    moved = answer(error=KafkaError.FENCED_LEADER_EPOCH)
    offsets_are(monkeypatch, cluster, moved, answer(SimpleNamespace(offset=7)))
    assert cluster.ends([PLACE]) == {PLACE: 7}


def test_a_question_that_is_refused_for_good_is_asked_once(cluster, monkeypatch):
    offsets_are(monkeypatch, cluster, answer(error=KafkaError.TOPIC_AUTHORIZATION_FAILED))
    with pytest.raises(KafkaException, match="authorization"):
        cluster.ends([PLACE])


@pytest.mark.parametrize(
    ("error", "raised"),
    [(KafkaError._TRANSPORT, KafkaException), (KafkaError.POLICY_VIOLATION, Failure)],
)
def test_creating_a_topic_fails_for_good_only_if_it_is_refused(cluster, monkeypatch, error, raised):
    monkeypatch.setattr(cluster, "embedded", False)
    monkeypatch.setattr(cluster, "partitions", lambda _: 0)
    refusing = {"events": answer(error=error)}
    monkeypatch.setattr(cluster.admin, "create_topics", lambda *_, **__: refusing)
    with pytest.raises(raised):
        topics.ensure(cluster, "events", 1, {}, topics.SEGMENTS)


def test_closed_clients_hold_no_thread_or_descriptor_even_while_they_are_referred_to(cluster):
    connection, nowhere = cluster.connection, Connection(brokers=f"127.0.0.1:{free_port()}")
    threads, descriptors = threads_of("self"), descriptors_of("self")

    with (
        Cluster(connection) as other,
        Writer(connection) as writer,
        Writer(nowhere) as waiting,
        Reader(connection, "events", {0: 0}) as reader,
    ):
        other.committed_offsets("intake", [PLACE])
        waiting.send("events", value=b"never sent")
        writer.send("events", value=b"sent", partition=0)
        writer.drain()
        assert len(list(reader.to_end())) <= 1 and threads_of("self") > threads
    with pytest.raises(Unreachable) as _kept:
        Cluster(nowhere, patience_s=0)
    clients.close(_producer := clients.producer(connection, {"transactional.id": "unused"}))

    # The embedded broker is in this process too, and closes its ends a moment later.
    wait_for(
        lambda: threads_of("self") <= threads and descriptors_of("self") <= descriptors,
        "the clients' threads and descriptors to go",
        timeout_s=20,
    )
