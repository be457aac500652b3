"""Which rules become alerts, and where they go."""

import re
from dataclasses import dataclass
from typing import Any

from foreshock.globs import matcher
from foreshock.records import Finding
from foreshock.values import count, duration, fraction, positive_duration, setting, text, texts
from foreshock_worker.addresses import address, urls

OWN_LABELS = ("alertname", "source", "id", "key", "pool", "rule", "order", "consequent")


def _labels(value: Any) -> tuple[tuple[str, str], ...]:
    labels = []
    for item in texts(value):
        match = re.fullmatch(r"([a-zA-Z][a-zA-Z0-9_]*)=(.+)", item)
        if not match or not item.isprintable():
            raise ValueError(f"expected NAME=VALUE, such as severity=info, not {item!r}")
        if match[1] in OWN_LABELS:
            raise ValueError(f"every alert already has the label {match[1]}")
        labels.append((match[1], match[2]))
    return tuple(labels)


@dataclass(frozen=True)
class Alerting:
    """Which rules `foreshock alert` forwards, and how."""

    alertmanager: tuple[str, ...] = setting(
        (),
        urls,
        "Alertmanager's address, with user:password@ if it needs one; give each of a cluster",
        repeat=True,
        secret=True,
        metavar="URL",
    )
    min_confidence: float = setting(0.5, fraction, "alert only on rules at least this confident")
    min_lead_time_ms: int = setting(
        0, duration, "alert only on rules whose median lead time is at least this"
    )
    consequent: tuple[str, ...] = setting(
        (), texts, "alert only on rules that lead to this type, or glob", repeat=True
    )
    firing_time_ms: int = setting("1h", positive_duration, "how long an alert fires")
    alerts_per_minute: int = setting(
        30, count, "the most alerts to start in a minute; the rest wait", metavar="COUNT"
    )
    alert_name: str = setting(
        "ForeshockNewRule", text, "the alertname label; give each forwarder of a topic its own"
    )
    label: tuple[tuple[str, str], ...] = setting(
        (), _labels, "a label to add to every alert", repeat=True, metavar="NAME=VALUE"
    )
    alert_listen: tuple[str, int] | None = setting(
        None, address, "where to serve the forwarder's /metrics", metavar="HOST:PORT"
    )

    def wants(self, rule: Finding) -> bool:
        return (
            rule["confidence"] >= self.min_confidence
            and rule["lead_time_ms"]["p50"] >= self.min_lead_time_ms
            and any(map(matcher(self.consequent or ("*",)), rule["consequent"]))
        )
