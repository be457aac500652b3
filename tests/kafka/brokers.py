"""Three brokers in one cluster, and what operators and accidents do to them."""

import signal
from contextlib import ExitStack, suppress

from confluent_kafka import ElectionType, KafkaException

from foreshock_worker.kafka.cluster import Cluster
from foreshock_worker.kafka.settings import Connection
from tests.kafka import groups
from tests.kafka.broker import QUICK_START, Broker, internal_topics
from tests.kafka.waiting import wait_for

SMALL_HEAP = (*QUICK_START, "-Xmx300m")
# Kafka's own defaults, so that a dead broker is missed for as long as it is in production.
SETTINGS = {"broker.heartbeat.interval.ms": 2000, "broker.session.timeout.ms": 9000}
# Leaders go back when a test says so, and not every five minutes.
SETTINGS |= {"auto.leader.rebalance.enable": "false"}


class Brokers:
    """A context manager. Each broker is a controller too, so any one of them may be down."""

    def __init__(self, count=3):
        self.each = [Broker(java=SMALL_HEAP, number=number) for number in range(1, count + 1)]
        self.address = ",".join(broker.address for broker in self.each)

    def __enter__(self):
        quorum = {"controller.quorum.voters": ",".join(broker.voter for broker in self.each)}
        with ExitStack() as stack:
            for broker in self.each:
                stack.callback(broker.remove)
                broker.settings |= SETTINGS | internal_topics(len(self.each)) | quorum
                broker.launch()
            for broker in self.each:
                broker.wait()
            self._cluster = stack.enter_context(Cluster(Connection(brokers=self.address)))
            self.wait_until_in_sync()
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_):
        self._stack.close()

    def coordinator(self, site, role):
        with Cluster(site.connection) as cluster:
            return self.each[groups.describe(cluster, role).coordinator.id - 1]

    def restart(self, broker, how=signal.SIGTERM):
        """Its partitions get other leaders, and keep them."""
        broker.stop(how)
        self.start(broker)

    def start(self, broker):
        broker.start()
        self.wait_until_in_sync()

    def move_leaders_back(self):
        """Give each partition to its first replica, as Kafka does by itself."""

        def elected():
            with suppress(KafkaException):
                self._cluster.admin.elect_leaders(ElectionType.PREFERRED).result()
            return self._all_partitions(lambda each: each.leader == each.replicas[0])

        wait_for(elected, "the leaders to move back", every_s=0.5)

    def wait_until_in_sync(self):
        def in_sync():
            return self._all_partitions(lambda each: len(each.isrs) == len(each.replicas))

        wait_for(in_sync, "every replica to be in sync", timeout_s=180, every_s=0.25)

    def _all_partitions(self, condition):
        try:
            metadata = self._cluster.admin.list_topics(timeout=3)
        except KafkaException:
            return False
        partitions = [at for topic in metadata.topics.values() for at in topic.partitions.values()]
        return len(metadata.brokers) == len(self.each) and all(map(condition, partitions))
