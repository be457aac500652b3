"""Decides what to tell Alertmanager, from the rules that are live and the alerts already sent.

An announcement is a rule's id and its `announced_at`. Each gets at most one alert, at the first
moment when it is live, passes the filters and the cap has room. Nothing here reads a clock or does
input or output: `plan` says what to send, and `done` records it once Alertmanager has it.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from heapq import nsmallest
from typing import Any

from foreshock.records import Finding
from foreshock_worker.alerting.alert import Alert, alert_for, announced_ms
from foreshock_worker.alerting.settings import Alerting

MINUTE_MS = 60_000
# For how long Alertmanager expects an alert to be sent again after its end.
RESEND_MS = 5 * MINUTE_MS


@dataclass(frozen=True)
class Resolve:
    post: dict[str, Any]
    until_ms: int


@dataclass(frozen=True)
class Plan:
    posts: list[dict[str, Any]]
    started: list[Alert]
    closed: dict[str, Resolve]
    # Closed alerts leave the ledger only once their resends are over, so a restart resumes those.
    forgotten: list[str]
    refreshes: bool


class Schedule:
    def __init__(self, settings: Alerting, since_ms: int, sent: Iterable[Alert]) -> None:
        """Rules announced before `since_ms` are old news. `sent` is from earlier runs."""
        self._settings = settings
        self._since_ms = since_ms
        self._sent = {alert.id: alert for alert in sent}
        self._starts_ms = deque(sorted(alert.fired_ms for alert in self._sent.values()))
        self._refresh_at_ms = 0
        self._queue: dict[str, Finding] = {}
        # The latest record of each rule that has an alert.
        self._evidence: dict[str, Finding] = {}
        # Alerts whose announcement is no longer live. The topic has yet to vouch for any.
        self._stale = set(self._sent)
        self._closed: dict[str, Resolve] = {}

    @property
    def queued(self) -> int:
        return len(self._queue)

    def see(self, id: str, rule: Finding | None) -> None:
        """Take the topic's next record of a rule. None is a tombstone."""
        self._queue.pop(id, None)
        alert = self._sent.get(id)
        if alert:
            self._stale.add(id)
        if rule is None:
            return
        is_live = rule["change"] != "retired"
        if alert and alert.announced_ms == announced_ms(rule):
            self._evidence[id] = rule
            if is_live:
                self._stale.remove(id)
        elif is_live and announced_ms(rule) >= self._since_ms and self._settings.wants(rule):
            self._queue[id] = rule

    def plan(self, now_ms: int) -> Plan:
        """Call this only at the topic's end: further on, a queued rule may be retired."""
        closed = {id: self._resolve(self._sent[id], now_ms) for id in self._stale}
        # A rule announced anew waits one turn, for its old alert to be closed.
        waiting = (rule for id, rule in self._queue.items() if id not in self._stale)
        rules = nsmallest(self._room(now_ms), waiting, key=_oldest_then_surest)
        started = [alert_for(rule, self._settings, now_ms) for rule in rules]
        posts = [resolve.post for resolve in closed.values() if resolve.until_ms > now_ms]
        refreshes = now_ms >= self._refresh_at_ms
        if refreshes:
            posts += self._repeats(now_ms, {alert.id for alert in started})
        posts += map(Alert.firing, started, rules)
        forgotten = [id for id, each in (self._closed | closed).items() if each.until_ms <= now_ms]
        return Plan(posts, started, closed, forgotten, refreshes)

    def done(self, plan: Plan, now_ms: int) -> None:
        self._closed |= plan.closed
        for id in plan.closed:
            self._stale.remove(id)
            self._evidence.pop(id, None)
            del self._sent[id]
        for id in plan.forgotten:
            del self._closed[id]
        for alert in plan.started:
            self._closed.pop(alert.id, None)
            self._sent[alert.id] = alert
            self._evidence[alert.id] = self._queue.pop(alert.id)
            self._starts_ms.append(now_ms)
        if plan.refreshes:
            self._refresh_at_ms = now_ms + MINUTE_MS

    def _resolve(self, alert: Alert, now_ms: int) -> Resolve:
        post = alert.resolved(self._evidence.get(alert.id), now_ms)
        return Resolve(post, min(now_ms, alert.ends_ms) + RESEND_MS)

    def _repeats(self, now_ms: int, starting: set[str]) -> Iterator[dict[str, Any]]:
        """Alertmanager keeps alerts in memory alone, and a member may have missed a post."""
        for id, alert in self._sent.items():
            if alert.ends_ms + RESEND_MS > now_ms and id not in self._stale:
                yield alert.firing(self._evidence[id])
        for id, resolve in self._closed.items():
            # An old resolve would end the new alert, which has the same labels.
            if resolve.until_ms > now_ms and id not in starting:
                yield resolve.post

    def _room(self, now_ms: int) -> int:
        while self._starts_ms and self._starts_ms[0] <= now_ms - MINUTE_MS:
            self._starts_ms.popleft()
        return max(0, self._settings.alerts_per_minute - len(self._starts_ms))


def _oldest_then_surest(rule: Finding) -> tuple[str, float]:
    return rule["announced_at"], -rule["confidence"]
