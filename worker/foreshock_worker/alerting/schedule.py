"""Decides what to tell Alertmanager, from the records that are live and the alerts already sent.

An announcement is a record's id and, for a finding, its `announced_at`. Each gets at most one
alert, at the first moment when it is live, passes the filters and the cap has room. Nothing here
reads a clock or does input or output: `plan` says what to send, and `done` records it once
Alertmanager has it.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from heapq import nsmallest

from foreshock.records import Finding
from foreshock.values import MINUTE_MS
from foreshock_worker.alerting.alert import Alert
from foreshock_worker.alerting.policy import Policy, Post
from foreshock_worker.kafka.published import is_live

# For how long Alertmanager expects an alert to be sent again after its end.
RESEND_MS = 5 * MINUTE_MS


@dataclass(frozen=True)
class Resolve:
    post: Post
    until_ms: int


@dataclass(frozen=True)
class Plan:
    posts: list[Post]
    started: list[Alert]
    # The ids of records that waited so long that their alerts would be over.
    overdue: list[str]
    closed: dict[str, Resolve]
    # Closed alerts leave the ledger only once their resends are over, so a restart resumes those.
    forgotten: list[str]
    refreshes: bool


class Schedule:
    def __init__(self, policy: Policy, since_ms: int, sent: Iterable[Alert]) -> None:
        """What is from before `since_ms` is old news. `sent` is from earlier runs."""
        self._policy = policy
        self._since_ms = since_ms
        self._sent = {alert.id: alert for alert in sent}
        self._starts_ms = deque(sorted(alert.fired_ms for alert in self._sent.values()))
        self._refresh_at_ms = 0
        self._queue: dict[str, Finding] = {}
        # The latest record of each id that has an alert, and the ids whose latest is unposted.
        self._latest: dict[str, Finding] = {}
        self._changed: set[str] = set()
        # Alerts whose announcement is no longer live. The topic has yet to vouch for any.
        self._stale = set(self._sent)
        self._closed: dict[str, Resolve] = {}

    @property
    def queued(self) -> int:
        return len(self._queue)

    def see(self, id: str, record: Finding | None, published_ms: int) -> None:
        """Take the topic's next record. None is a tombstone."""
        self._queue.pop(id, None)
        alert = self._sent.get(id)
        if alert:
            self._stale.add(id)
        if record is None:
            return
        if alert and alert.announced_ms == self._policy.announced_ms(record):
            self._latest[id] = record
            if is_live(record):
                self._stale.remove(id)
            if self._policy.posts_changes:
                self._changed.add(id)
        elif is_live(record) and self._policy.wants(record, published_ms, self._since_ms):
            self._queue[id] = record

    def plan(self, now_ms: int) -> Plan:
        """Call this only at the topic's end: further on, a queued record may be closed."""
        closed = {id: self._resolve(self._sent[id], now_ms) for id in self._stale}
        started, overdue = self._next_alerts(now_ms)
        posts = [self._policy.firing(alert, self._queue[alert.id], now_ms) for alert in started]
        posts += [resolve.post for resolve in closed.values() if resolve.until_ms > now_ms]
        refreshes = now_ms >= self._refresh_at_ms
        posts += self._repeats(self._sent if refreshes else self._changed, now_ms)
        if refreshes:
            posts += self._repeated_resolves(now_ms, {alert.id for alert in started})
        forgotten = [id for id, each in (self._closed | closed).items() if each.until_ms <= now_ms]
        return Plan(posts, started, overdue, closed, forgotten, refreshes)

    def done(self, plan: Plan, now_ms: int) -> None:
        self._changed.clear()
        self._closed |= plan.closed
        for id in plan.closed:
            self._stale.remove(id)
            self._latest.pop(id, None)
            del self._sent[id]
        for id in plan.forgotten:
            del self._closed[id]
        for id in plan.overdue:
            del self._queue[id]
        for alert in plan.started:
            self._closed.pop(alert.id, None)
            self._sent[alert.id] = alert
            self._latest[alert.id] = self._queue.pop(alert.id)
            self._starts_ms.append(now_ms)
        if plan.refreshes:
            self._refresh_at_ms = now_ms + MINUTE_MS

    def _next_alerts(self, now_ms: int) -> tuple[list[Alert], list[str]]:
        """The alerts to start, and the ids for which it is too late."""
        # A rule announced anew waits one turn, for its old alert to be closed.
        waiting = (record for id, record in self._queue.items() if id not in self._stale)
        started, overdue = [], []
        for record in nsmallest(self._room(now_ms), waiting, key=self._policy.priority):
            alert = self._policy.start(record, now_ms)
            if alert.ends_ms is None or alert.ends_ms > now_ms:
                started.append(alert)
            else:
                overdue.append(alert.id)
        return started, overdue

    def _resolve(self, alert: Alert, now_ms: int) -> Resolve:
        post = self._policy.resolved(alert, self._latest.get(alert.id), now_ms)
        return Resolve(post, alert.end_by(now_ms) + RESEND_MS)

    def _repeats(self, ids: Iterable[str], now_ms: int) -> Iterator[Post]:
        """Alertmanager keeps alerts in memory alone, and a member may have missed a post."""
        for id in ids:
            alert = self._sent[id]
            if alert.end_by(now_ms) + RESEND_MS > now_ms and id not in self._stale:
                yield self._policy.firing(alert, self._latest[id], now_ms)

    def _repeated_resolves(self, now_ms: int, starting: set[str]) -> Iterator[Post]:
        for id, resolve in self._closed.items():
            # An old resolve would end the new alert, which has the same labels.
            if resolve.until_ms > now_ms and id not in starting:
                yield resolve.post

    def _room(self, now_ms: int) -> int:
        while self._starts_ms and self._starts_ms[0] <= now_ms - MINUTE_MS:
            self._starts_ms.popleft()
        most = self._policy.most_per_minute
        return len(self._queue) if most is None else max(0, most - len(self._starts_ms))
