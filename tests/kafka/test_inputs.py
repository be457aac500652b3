"""Input topics as they are found in the wild."""

import orjson
import pytest

from foreshock_worker.clock import now_ms
from foreshock_worker.kafka import clients
from tests.kafka.agreement import assert_agrees, mine
from tests.kafka.site import plain
from tests.kafka.traffic import DAY_MS, Traffic, cascades, some_alarms
from tests.kafka.waiting import wait_for
from tests.worker.formats.schemas import otlp_request

pytestmark = pytest.mark.kafka

SMALL = ["--partitions", 2]


def test_aborted_input_is_left_out_and_its_gaps_hold_nothing_up(real_site):
    producer = clients.producer(real_site.connection, {"transactional.id": real_site.name})
    producer.init_transactions()
    events, kept = some_alarms(2000), []
    real_site.start(*SMALL)
    for number in range(20):
        producer.begin_transaction()
        for event in (part := events[number::20]):
            producer.produce(real_site.topic, plain(*event), key=str(event))
        producer.flush()
        if number % 2:
            producer.abort_transaction()
        else:
            producer.commit_transaction()
            kept += part
    assert_agrees(real_site, mine(kept))


def test_compacted_input_is_read_across_its_gaps(real_site):
    topic = f"{real_site.name}-compacted"
    eager = {"segment_ms": 100, "min_cleanable_dirty_ratio": 0}
    real_site.create(topic, cleanup_policy="compact", **eager)
    real_site.inputs = [topic]
    events = some_alarms(1000)
    for number, event in enumerate(events):
        real_site.send_raw([b"replaced", plain(*event)], topic, key=str(number))

    def compacted():
        real_site.send_raw([None], topic, key="starts a new segment")
        return all(record.value() != b"replaced" for record in real_site.records(topic))

    wait_for(compacted, "compaction")
    real_site.start(*SMALL)
    assert_agrees(real_site, mine(events))
    assert not real_site.records(real_site.names.rejected)


def test_input_topics_may_come_later_and_differ_in_partitions(real_site):
    later = [f"{real_site.name}-{number}" for number in (1, 7)]
    real_site.inputs = later
    worker = real_site.start(*SMALL)
    assert f"waiting for the input topic {later[0]}" in worker.log
    events = some_alarms(2000)

    real_site.create(later[0], partitions=1)
    real_site.send(events[::2], later[0])
    real_site.settle()
    real_site.create(later[1], partitions=7)
    real_site.send(events[1::2], later[1])

    assert_agrees(real_site, mine(events))


def test_input_that_retention_took_is_reported_loudly(real_site):
    with Traffic(real_site) as before:
        worker = real_site.start(*SMALL)
    real_site.settle()
    real_site.stop()
    assert "INPUT WAS LOST" not in worker.log
    real_site.send(some_alarms(300, seed=1))
    real_site.cluster.trim(
        real_site.cluster.ends(real_site.cluster.every_partition(real_site.inputs))
    )
    after = cascades("after")
    real_site.send(after)

    worker = real_site.start(*SMALL)

    worker.wait_for(lambda: worker.metric("offset_resets_total"), "the loss to be counted")
    assert "error   INPUT WAS LOST" in worker.log
    assert_agrees(real_site, mine(before.sent + after))


def test_a_loss_is_reported_even_if_kafka_has_forgotten_the_groups_offsets(real_site):
    def restart_after_retention():
        cluster, group = real_site.cluster, clients.group_of(real_site.connection, "intake")
        cluster.trim(cluster.ends(cluster.every_partition(real_site.inputs)))
        cluster.admin.delete_consumer_groups([group])[group].result()
        worker = real_site.start(*SMALL)
        real_site.send(cascades("sw1"), partition=0)
        real_site.settle()
        losses = worker.metric("offset_resets_total")
        real_site.stop()
        return losses, worker.log

    real_site.send(cascades("sw1"), partition=0)
    real_site.start(*SMALL)
    real_site.settle()
    real_site.stop()
    assert restart_after_retention()[0] == 0, "all that was deleted had been read"

    real_site.send(cascades("sw2")[:3], partition=0)
    real_site.send(cascades("sw3")[:2], partition=1)
    losses, log = restart_after_retention()

    assert losses == 2
    assert "[0] starts 3 offsets further on" in log and "[1] starts 2 offsets further on" in log


def test_a_backlog_read_hours_out_of_step_is_counted_exactly(real_site):
    events = sorted(some_alarms(3000), key=lambda event: event[2])
    horizon = ["--horizon", "2d"]
    real_site.start(*SMALL, *horizon)
    for partition in range(3):
        real_site.send(events[partition::3], partition=partition)
        real_site.settle()

    reasons = {
        dict(each.headers())["reason"] for each in real_site.records(real_site.names.rejected)
    }
    assert reasons == {b"too_old"}
    assert_agrees(real_site, mine(events, *horizon), *horizon)


def test_one_event_and_then_silence_is_mined_and_kept(real_site):
    events, flags = [("sw1", "down", now_ms() - DAY_MS)], ["--min-support", 1]
    worker = real_site.start(*SMALL, *flags)
    real_site.send(events)
    worker.wait_for(real_site.live, "the finding")
    worker.kill()

    real_site.start(*SMALL, *flags)

    assert_agrees(real_site, mine(events, *flags), *flags)


def test_each_topic_is_read_in_its_own_format(real_site, tmp_path):
    payloads = {
        "journald": lambda key, name, ms: {
            "_HOSTNAME": key,
            "MESSAGE": name,
            "__REALTIME_TIMESTAMP": f"{ms}000",
        },
        "debezium": lambda key, name, ms: {
            "schema": {},
            "payload": {"op": "c", "after": {"key": key, "type": name, "time": ms}},
        },
        "otlp": lambda *event: otlp_request([event]),
    }
    events, tables = [], []
    for preset, payload in payloads.items():
        topic, own = f"{real_site.name}-{preset}", cascades(preset)
        real_site.create(topic)
        real_site.send_raw([orjson.dumps(payload(*event)) for event in own], topic)
        tables.append(f'[[sources]]\ntopics = ["{topic}"]\npreset = "{preset}"\n')
        real_site.inputs.append(topic)
        events += own
    (tmp_path / "foreshock.toml").write_text("".join(tables))

    real_site.start(*SMALL, "--config", tmp_path / "foreshock.toml")

    assert_agrees(real_site, mine(events))
    assert not real_site.records(real_site.names.rejected)
