import logging
from contextlib import closing

import pytest
from confluent_kafka import OFFSET_STORED, TopicPartition

from foreshock_worker.agents.intake.losses import ResetLog
from foreshock_worker.kafka import clients, topics
from foreshock_worker.kafka.cluster import Cluster
from foreshock_worker.kafka.embedded import embedded_broker
from foreshock_worker.kafka.settings import Connection
from foreshock_worker.monitoring.metrics import Metrics
from tests.kafka.waiting import wait_for


@pytest.mark.parametrize(("offset", "losses"), [(OFFSET_STORED, 0), (99, 1)])
def test_only_an_offset_that_is_gone_counts_as_lost_input(offset, losses, caplog):
    caplog.set_level(logging.DEBUG)
    with embedded_broker() as address:
        connection = Connection(brokers=address, kafka=(("debug", "topic"),))
        metrics = Metrics()
        topics.ensure(Cluster(connection), "events", 1, {})
        with closing(
            clients.consumer(connection, own={"logger": ResetLog(connection, metrics)})
        ) as consumer:
            consumer.assign([TopicPartition("events", 0, offset)])
            wait_for(lambda: consumer.poll(0.05) or "offset reset" in caplog.text, "a reset")
    assert f"\nforeshock_offset_resets_total {losses}.0" in metrics.page().decode()
