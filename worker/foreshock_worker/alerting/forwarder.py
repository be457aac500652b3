"""Follows the findings topic and carries out the schedule.

An alert is posted first and recorded second. A crash between the two posts it again under the same
labels, which Alertmanager takes for the same alert; the other order could lose it.
"""

import logging
import time
from contextlib import closing

from confluent_kafka import KafkaException

from foreshock_worker.alerting import alertmanager, metrics
from foreshock_worker.alerting.ledger import Ledger
from foreshock_worker.alerting.schedule import Schedule
from foreshock_worker.alerting.settings import Alerting
from foreshock_worker.clock import now_ms
from foreshock_worker.kafka import published
from foreshock_worker.kafka.cluster import Cluster, Unreachable
from foreshock_worker.kafka.failures import failing_if_permanent
from foreshock_worker.kafka.reading import BATCH, Reader
from foreshock_worker.kafka.settings import Connection
from foreshock_worker.kafka.topics import Names
from foreshock_worker.stopping import Stop

TURN_S = 0.25
RETRY_S = 2.0
ASK_EVERY_S = 30.0

log = logging.getLogger(__name__)


class Forwarder:
    def __init__(self, connection: Connection, settings: Alerting, stop: Stop) -> None:
        self._connection = connection
        self._settings = settings
        self._stop = stop
        # A first run alerts on the rules whose alerts would still be firing.
        self._first_since_ms = now_ms() - settings.firing_time_ms

    def run(self) -> None:
        """After a Kafka error that may pass, start again from what the topics hold."""
        while not self._stop.requested:
            try:
                with failing_if_permanent("forward alerts"):
                    self._connect()
            except Unreachable as error:
                log.warning("%s; trying again", error)
            except KafkaException as exception:
                log.warning("Kafka failed: %s; trying again", exception.args[0].str())
            metrics.READY.set(0)
            self._stop.sleep(RETRY_S)

    def _connect(self) -> None:
        cluster = Cluster(self._connection)
        topic = Names(self._connection.name).findings
        if not cluster.partitions(topic):
            log.warning("there is no topic %s: waiting for `foreshock run` to make it", topic)
            return
        with closing(Ledger(cluster, self._settings.alert_name)) as ledger:
            schedule = Schedule(self._settings, *ledger.load(self._first_since_ms))
            log.info("following %s", topic)
            with published.findings_reader(cluster) as reader:
                # To a reader, a cluster that is gone looks like a quiet topic. So ask now and then.
                while not self._stop.requested and cluster.partitions(topic):
                    self._follow(reader, schedule, ledger, time.monotonic() + ASK_EVERY_S)

    def _follow(self, reader: Reader, schedule: Schedule, ledger: Ledger, until_s: float) -> None:
        next_turn = 0.0
        while not self._stop.requested and time.monotonic() < until_s:
            records = reader.poll(TURN_S)
            for record in records:
                finding = published.finding_of(record)
                if finding is None or finding["kind"] == "rule":
                    schedule.see(published.id_of(record), finding)
            if reader.at_end and len(records) < BATCH and time.monotonic() >= next_turn:
                pause_s = TURN_S if self._send(schedule, ledger) else RETRY_S
                next_turn = time.monotonic() + pause_s
                metrics.QUEUED.set(schedule.queued)
                metrics.READY.set(1)

    def _send(self, schedule: Schedule, ledger: Ledger) -> bool:
        plan = schedule.plan(now_ms())
        if plan.posts and not alertmanager.post(self._settings.alertmanager, plan.posts):
            metrics.FAILURES.inc()
            return False
        ledger.record(plan)
        schedule.done(plan, now_ms())
        metrics.SENT.inc(len(plan.started))
        for alert in plan.started:
            place = alert.labels.get("key") or alert.labels.get("pool")
            log.info("alerted on %s: %s", place, alert.labels["rule"])
        return True
