"""Decides what to tell Alertmanager, from the rules that are live and the alerts already sent.

An announcement is a rule's id and its `announced_at`. Each gets at most one alert, at the first
moment when it is live, passes the filters and the cap has room. Nothing here reads a clock or does
input or output: `plan` says what to send, and `done` records it once Alertmanager has it.
"""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass
from heapq import nsmallest
from typing import Any

from foreshock.findings import Finding
from foreshock_worker.alerting.alert import Alert, alert_for, announced_ms
from foreshock_worker.alerting.settings import Alerting

MINUTE_MS = 60_000


@dataclass(frozen=True)
class Plan:
    posts: list[dict[str, Any]]
    started: list[Alert]
    closed: list[Alert]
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

    @property
    def queued(self) -> int:
        return len(self._queue)

    def firing(self, now_ms: int) -> list[Alert]:
        return [a for a in self._sent.values() if a.ends_ms > now_ms and a.id not in self._stale]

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
        closed = [self._sent[id] for id in self._stale]
        posts = [a.resolved(self._evidence.get(a.id), now_ms) for a in closed if a.ends_ms > now_ms]
        # Alertmanager keeps alerts in memory alone, so they are sent again in case it restarted.
        refreshes = now_ms >= self._refresh_at_ms
        if refreshes:
            posts += [alert.firing(self._evidence[alert.id]) for alert in self.firing(now_ms)]
        # A rule announced anew waits one turn, for its old alert to be closed.
        waiting = (rule for id, rule in self._queue.items() if id not in self._stale)
        started = []
        for rule in nsmallest(self._room(now_ms), waiting, key=_oldest_then_surest):
            started.append(alert_for(rule, self._settings, now_ms))
            posts.append(started[-1].firing(rule))
        return Plan(posts, started, closed, refreshes)

    def done(self, plan: Plan, now_ms: int) -> None:
        for alert in plan.closed:
            self._stale.remove(alert.id)
            self._evidence.pop(alert.id, None)
            del self._sent[alert.id]
        for alert in plan.started:
            self._sent[alert.id] = alert
            self._evidence[alert.id] = self._queue.pop(alert.id)
            self._starts_ms.append(now_ms)
        if plan.refreshes:
            self._refresh_at_ms = now_ms + MINUTE_MS

    def _room(self, now_ms: int) -> int:
        while self._starts_ms and self._starts_ms[0] <= now_ms - MINUTE_MS:
            self._starts_ms.popleft()
        return max(0, self._settings.alerts_per_minute - len(self._starts_ms))


def _oldest_then_surest(rule: Finding) -> tuple[str, float]:
    return rule["announced_at"], -rule["confidence"]
