"""A forwarder with no Kafka, no Alertmanager and a clock of its own."""

from foreshock.timestamps import rfc3339, to_millis
from foreshock.values import read_settings
from foreshock_worker.alerting.policies import POLICIES
from foreshock_worker.alerting.schedule import Schedule
from foreshock_worker.alerting.settings import Alerting
from tests.worker.output.samples import START_MS, rule


class Forwarder:
    """A schedule with a clock, a compacted topic, and the ledger that outlasts a restart."""

    def __init__(self, on="rules", **settings):
        self.policy = POLICIES[on]
        self.now_ms = START_MS
        self.topic = {}
        self.published_ms = {}
        self.ledger = {}
        self.restart(**settings)

    def restart(self, **settings):
        policy = self.policy(read_settings(Alerting, settings))
        self.schedule = Schedule(policy, START_MS, self.ledger.values())
        for id, record in self.topic.items():
            self.schedule.see(id, record, self.published_ms[id])

    def announce(self, key="sw1", ago_ms=0, **fields):
        announced_at = rfc3339(self.now_ms - ago_ms)
        return self.publish(rule(key=key, announced_at=announced_at, **fields))

    def publish(self, record, **changes):
        self.topic[record["id"]] = record | changes
        self.published_ms[record["id"]] = self.now_ms
        self.schedule.see(record["id"], record | changes, self.now_ms)
        return record

    def turn(self, after_ms=1000):
        self.now_ms += after_ms
        plan = self.schedule.plan(self.now_ms)
        self.schedule.done(plan, self.now_ms)
        for id in plan.forgotten:
            del self.ledger[id]
        self.ledger |= {alert.id: alert for alert in plan.started}
        return plan

    def started(self, after_ms=1000):
        return [alert.labels["key"] for alert in self.turn(after_ms).started]


def ends_ms(post):
    return to_millis(post["endsAt"])
