"""An alert about one announcement of one rule, and its form in Alertmanager's v2 API."""

from dataclasses import dataclass
from typing import Any

from foreshock.records import Finding
from foreshock.timestamps import rfc3339, to_millis
from foreshock_worker.alerting.settings import Alerting
from foreshock_worker.errors import printable
from foreshock_worker.output import wording

# Alertmanager ignores an earlier end that is still ahead by its own clock, which may run behind.
CLOCK_SKEW_MS = 60_000


@dataclass(frozen=True)
class Alert:
    """Alertmanager knows an alert by its labels, so they stay as first sent."""

    labels: dict[str, str]
    announced_ms: int
    fired_ms: int
    ends_ms: int

    @property
    def id(self) -> str:
        return self.labels["id"]

    def firing(self, rule: Finding) -> dict[str, Any]:
        return self._ending(self.ends_ms) | {"annotations": _annotations(rule)}

    def resolved(self, rule: Finding | None, now_ms: int) -> dict[str, Any]:
        annotations = _annotations(rule) if rule else {}
        ends_ms = min(self.ends_ms, now_ms - CLOCK_SKEW_MS)
        return self._ending(ends_ms) | {"annotations": annotations}

    def _ending(self, ends_ms: int) -> dict[str, Any]:
        # Not the time of the announcement: Alertmanager skips group_wait for an old start.
        return {
            "labels": self.labels,
            "startsAt": rfc3339(self.fired_ms),
            "endsAt": rfc3339(max(self.fired_ms, ends_ms)),
        }


def alert_for(rule: Finding, settings: Alerting, now_ms: int) -> Alert:
    labels = dict(settings.label) | {
        "alertname": settings.alert_name,
        "source": "foreshock",
        "id": rule["id"],
        "key": rule["key"],
        "pool": rule.get("pool"),
        "rule": wording.pattern(rule),
        "order": rule["order"],
        "consequent": wording.JOINERS[rule["order"]].join(rule["consequent"]),
    }
    present = {name: printable(value) for name, value in labels.items() if value}
    return Alert(present, announced_ms(rule), now_ms, now_ms + settings.firing_time_ms)


def announced_ms(rule: Finding) -> int:
    return to_millis(rule["announced_at"])


def _annotations(rule: Finding) -> dict[str, str]:
    annotations = {
        "summary": rule["text"],
        "support": f"{rule['support']:,} of {rule['antecedent_support']:,}",
        "confidence": wording.percent(rule["confidence"]),
        "lift": wording.lift(rule),
        "lead_time": wording.lead_time(rule),
        "last_seen": ", ".join(rule["last_seen"]),
        "history": f"{rule['since']} to {rule['until']}",
        "retired_because": rule.get("reason"),
    }
    return {name: printable(value) for name, value in annotations.items() if value}
