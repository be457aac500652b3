"""Three brokers with Kafka's own timers, and workers on the shipped client settings."""

import signal
import time

import pytest

from foreshock_worker.kafka import topics
from foreshock_worker.kafka.cluster import Cluster
from foreshock_worker.kafka.settings import Connection
from tests.kafka.agreement import assert_agrees, mine
from tests.kafka.brokers import Brokers
from tests.kafka.canaries import Canaries
from tests.kafka.site import Site
from tests.kafka.traffic import Traffic
from tests.kafka.waiting import wait_for

pytestmark = pytest.mark.kafka

FLAGS = ["--partitions", 3, "--snapshot-every", "2s"]
LONGEST_STALL_S = 30


@pytest.fixture(scope="module")
def brokers():
    with Brokers() as brokers:
        yield brokers


@pytest.fixture
def site(brokers):
    with Site(brokers.address, patient=True) as site:
        yield site


def replicas_of(site, topic):
    partitions = site.cluster.describe(topic).topics[topic].partitions.values()
    return {len(each.replicas) for each in partitions}


def test_topics_get_three_replicas_and_one_that_has_fewer_is_reported(site):
    with Cluster(Connection(brokers=site.brokers, replication_factor=1)) as cluster:
        topics.ensure(cluster, site.names.findings, 3, topics.COMPACTED)
    too_many = site.launch(*FLAGS, "--replication-factor", 4)
    assert too_many.exit_code() == 1 and "set --replication-factor" in too_many.log

    worker = site.start(*FLAGS)

    made = {*site.names.paired, site.names.rejected, site.names.positions} - {site.names.findings}
    for topic in made:
        assert replicas_of(site, topic) == {3}
        assert site.cluster.settings(topic)["min.insync.replicas"] == "2"
    assert f"warning {site.names.findings} has 1 replica and could have 3" in worker.log
    assert worker.log.count("could have") == 1
    # Its partitions would have no leader while the next test restarts their brokers.
    site.stop()
    site.cluster.admin.delete_topics([site.names.findings])[site.names.findings].result()


def wait_until_trimmed(site):
    places = site.cluster.every_partition([site.names.routed, site.names.state])
    ends = site.cluster.ends(places)

    def trimmed():
        return all(start >= ends[place] for place, start in site.cluster.starts(places).items())

    wait_for(trimmed, lambda: f"every partition to be trimmed:\n{site.logs()}", every_s=0.5)


def restarts_of(workers):
    return sum(worker.metric("recoveries_total") for worker in workers)


@pytest.mark.timeout(600)
def test_leader_moves_a_rolling_restart_and_a_killed_coordinator_lose_nothing(brokers, site):
    workers = [worker.ready() for worker in (site.launch(*FLAGS), site.launch(*FLAGS))]
    inputs = site.cluster.every_partition(site.inputs)
    with Traffic(site, per_second=100, every_s=0.25) as traffic, Canaries(site) as canaries:
        canaries.wait()
        started_s = time.monotonic()

        # Every client learns of the stand-in leaders, which stay up when they lead no longer.
        brokers.restart(first := brokers.coordinator(site, "intake"))
        wait_until_trimmed(site)
        positions, restarts = site.cluster.committed_offsets("intake", inputs), restarts_of(workers)
        brokers.move_leaders_back()
        wait_until_trimmed(site)
        assert sum(site.cluster.committed_offsets("intake", inputs).values()) > sum(
            positions.values()
        )
        assert restarts_of(workers) == restarts, site.logs()

        # The rest of a rolling restart.
        for broker in brokers.each:
            if broker is not first:
                brokers.restart(broker)
        brokers.move_leaders_back()
        canaries.wait()

        # It stays down until the work has gone on without it, and a worker has handed over.
        (coordinator := brokers.coordinator(site, "mining")).stop(signal.SIGKILL)
        canaries.wait()
        workers[0].stop()
        canaries.wait()
        brokers.start(coordinator)

    print(f"The longest stall was {canaries.longest_s(started_s):.1f} s.")
    assert canaries.longest_s(started_s) < LONGEST_STALL_S, site.logs()
    assert_agrees(site, mine(traffic.sent + canaries.sent))
