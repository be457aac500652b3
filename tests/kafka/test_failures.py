"""Workers and the broker fail under traffic, and the outcome is compared with `mine`."""

import random
import signal
import time

import pytest
from confluent_kafka import TopicPartition

from foreshock_worker.kafka import clients
from foreshock_worker.state.records import FORMAT, Mark
from tests.kafka import fixtures
from tests.kafka.agreement import assert_agrees, mine
from tests.kafka.site import IMPATIENT
from tests.kafka.traffic import Traffic

pytestmark = pytest.mark.kafka

SMALL = ["--partitions", 2]
SNAPSHOTTING = [*SMALL, "--snapshot-every", "300ms"]


def at_work(worker):
    """Wait until a worker has committed findings that it had not before."""
    before = worker.metric("findings_total")
    worker.wait_for(lambda: worker.metric("findings_total") > before, "more findings")
    return worker


def owns(worker, partitions):
    worker.wait_for(
        lambda: worker.metric("partitions", phase="mining") == partitions,
        f"the worker to own {partitions} partitions",
    )


def open_record(site):
    """The first record of a transaction that is open on the state topic, if there is one."""
    places = site.cluster.every_partition([site.names.state])
    ends, stable = site.cluster.ends(places), site.cluster.ends(places, committed=True)
    for place in places:
        if stable[place] < ends[place]:
            reader = clients.consumer(site.connection, own={"isolation.level": "read_uncommitted"})
            reader.assign([TopicPartition(*place, stable[place])])
            message = reader.poll(2)
            reader.close()
            # A commit that was already on its way has closed the transaction by now.
            if message and site.cluster.ends([place], committed=True)[place] == stable[place]:
                return FORMAT.unpack(message.value())
    return None


def freeze_in_transaction(site, worker, wanted):
    def caught():
        worker.freeze()
        if (record := open_record(site)) is not None and wanted(record):
            return True
        worker.wake()
        return False

    worker.wait_for(caught, "a chance to freeze it in a transaction", every_s=0.013)


def test_kills_at_random_moments_lose_nothing(real_site):
    rng = random.Random(5)
    with Traffic(real_site) as traffic:
        for flags in (SMALL, SNAPSHOTTING, SMALL, SNAPSHOTTING):
            worker = at_work(real_site.start(*flags))
            time.sleep(rng.random())
            worker.kill()
        at_work(real_site.start(*SNAPSHOTTING))
    assert_agrees(real_site, mine(traffic.sent))


def test_a_kill_in_the_middle_of_a_snapshot_loses_nothing(real_site):
    with Traffic(real_site) as traffic:
        worker = at_work(real_site.start(*SMALL, "--snapshot-every", "1ms"))
        worker.wait_for(lambda: worker.metric("snapshot_seconds_count") > 4, "whole snapshots")
        freeze_in_transaction(real_site, worker, lambda record: not isinstance(record, Mark))
        worker.kill()
        at_work(real_site.start(*SMALL))
    assert_agrees(real_site, mine(traffic.sent))


def test_workers_join_and_leave_and_may_outnumber_the_partitions(real_site):
    with Traffic(real_site) as traffic:
        first = at_work(real_site.start(*SMALL))
        second = real_site.start(*SMALL)
        owns(second, 1)
        owns(first, 1)
        assert len([each for each in first.samples() if each.name == "foreshock_keys"]) == 1
        third = real_site.start(*SMALL)
        at_work(first).stop()
        owns(third, 1)
        at_work(second).stop()
        owns(third, 2)
        at_work(third)
    assert_agrees(real_site, mine(traffic.sent))


def test_a_worker_frozen_until_it_is_dropped_does_no_damage_when_it_wakes(real_site):
    with Traffic(real_site) as traffic:
        sleeper = at_work(real_site.start(*SNAPSHOTTING, *IMPATIENT))
        freeze_in_transaction(real_site, sleeper, lambda _: True)
        other = real_site.start(*SNAPSHOTTING)
        owns(other, 2)
        at_work(at_work(other))
        sleeper.wake()
        owns(other, 1)
        owns(sleeper, 1)
        at_work(sleeper)
    assert "lost partitions" in sleeper.log
    assert_agrees(real_site, mine(traffic.sent))


def test_the_broker_may_be_absent_at_start_and_be_killed_later(real_site):
    broker = fixtures.shared_broker()
    with Traffic(real_site) as traffic:
        with broker.down(signal.SIGTERM):
            worker = real_site.launch(*SNAPSHOTTING, *IMPATIENT)
            worker.wait_for(lambda: "cannot reach Kafka" in worker.log, "a warning")
        at_work(worker.ready())
        with broker.down(signal.SIGKILL):
            worker.wait_for(lambda: worker.get("/readyz")[0] == 503, "the worker to be unready")
            assert worker.get("/healthz")[0] == 200
        at_work(worker.ready())
    assert_agrees(real_site, mine(traffic.sent))


def test_a_worker_with_no_partitions_is_not_ready_while_the_broker_is_down(real_site):
    real_site.inputs = [f"{real_site.name}-single"]
    real_site.create(real_site.inputs[0])
    real_site.start("--partitions", 1)
    spare = real_site.start(*IMPATIENT)
    assert not spare.metric("partitions")
    with fixtures.shared_broker().down(signal.SIGKILL):
        spare.wait_for(lambda: spare.get("/readyz")[0] == 503, "the spare to be unready")
    spare.ready()


def test_a_rejected_write_ends_the_worker_and_is_not_passed_over(real_site):
    names = real_site.names
    with Traffic(real_site) as traffic:
        for topic in (names.findings, names.state, names.routed):
            worker = at_work(real_site.start(*SNAPSHOTTING))
            real_site.alter(topic, max_message_bytes=100)
            assert worker.exit_code() == 1, worker.log
            assert "max.message.bytes" in worker.log.splitlines()[-1]
            real_site.alter(topic, max_message_bytes=1_048_588)
        at_work(real_site.start(*SNAPSHOTTING))
    assert_agrees(real_site, mine(traffic.sent))


def test_a_restore_may_outlast_the_poll_interval(real_site):
    # Each fetch then takes two seconds, and a restore makes several.
    slow = ["fetch.min.bytes=50000000", "fetch.wait.max.ms=2000", "max.poll.interval.ms=3000"]
    with Traffic(real_site) as traffic:
        at_work(real_site.start(*SMALL)).stop()
        worker = real_site.start(*SMALL, *IMPATIENT, *(f"--kafka={each}" for each in slow))
        at_work(worker)
    assert worker.metric("restore_seconds_bucket", le="2.5") == 0
    assert worker.metric("restore_seconds_sum") > 3 * worker.metric("restore_seconds_count") > 0
    assert_agrees(real_site, mine(traffic.sent))
