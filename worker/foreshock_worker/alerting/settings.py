"""Which records become alerts, and where they go."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from foreshock.globs import matcher
from foreshock.values import (
    SettingError,
    count,
    duration,
    fraction,
    one_of,
    positive_duration,
    setting,
    text,
    texts,
)
from foreshock_worker.addresses import address, url, urls

COMMON_LABELS = ("alertname", "source", "id", "key", "pool")
# By the values of `on`.
OWN_LABELS = {
    "rules": ("rule", "order", "consequent"),
    "groups": ("kind", "types"),
    "warnings": ("kind", "expect"),
    "incidents": ("kind", "root"),
}


def _kinds(value: Any) -> tuple[str, ...]:
    kinds = [kind.strip() for item in texts(value) for kind in item.split(",")]
    return tuple(dict.fromkeys(map(one_of(*OWN_LABELS), kinds or [""])))


def _page_url(value: Any) -> str:
    if urlsplit(url(value)).username is not None:
        raise ValueError("expected a URL with no password, since every alert shows it")
    return str(value)


def _labels(value: Any) -> tuple[tuple[str, str], ...]:
    labels = []
    for item in texts(value):
        match = re.fullmatch(r"([a-zA-Z][a-zA-Z0-9_]*)=(.+)", item)
        if not match or not item.isprintable():
            raise ValueError(f"expected NAME=VALUE, such as severity=info, not {item!r}")
        labels.append((match[1], match[2]))
    return tuple(labels)


@dataclass(frozen=True)
class Alerting:
    """What `foreshock alert` forwards, and how."""

    alertmanager: tuple[str, ...] = setting(
        (),
        urls,
        "Alertmanager's address, with user:password@ if it needs one; give each of a cluster",
        repeat=True,
        secret=True,
        metavar="URL",
    )
    on: tuple[str, ...] = setting(
        "rules",
        _kinds,
        "what to forward, with commas between: rules, groups, warnings or incidents",
        repeat=True,
        metavar="KINDS",
    )
    min_confidence: float | None = setting(
        None,
        fraction,
        "alert only on rules at least this confident, and warnings at least this probable",
        shown="0.5 for rules",
    )
    min_lead_time_ms: int = setting(
        0, duration, "alert only on rules and warnings that typically give this much notice"
    )
    consequent: tuple[str, ...] = setting(
        (), texts, "alert only on rules, groups and warnings for this type, or glob", repeat=True
    )
    min_onsets: int = setting(
        1,
        count,
        "alert on an incident once it has this many alarms, repeats aside",
        metavar="COUNT",
    )
    max_incident_delay_ms: int = setting(
        "15m", duration, "an incident published this long after its latest alarm pages no one"
    )
    firing_time_ms: int = setting(
        "1h", positive_duration, "how long the alert on a rule or a group fires"
    )
    alerts_per_minute: int = setting(
        30,
        count,
        "the most alerts on rules, or on groups, to start in a minute; the rest wait",
        metavar="COUNT",
    )
    alert_name: str | None = setting(
        None,
        text,
        "the alertname label; give each forwarder of a topic its own",
        shown="ForeshockNewRule, ForeshockNewGroup, ForeshockWarning, or an incident's root",
    )
    label: tuple[tuple[str, str], ...] = setting(
        (), _labels, "a label to add to every alert", repeat=True, metavar="NAME=VALUE"
    )
    page_url: str | None = setting(
        None, _page_url, "where people reach `foreshock serve`, for alerts to link to"
    )
    alert_listen: tuple[str, int] | None = setting(
        None, address, "where to serve the forwarder's /metrics", metavar="HOST:PORT"
    )

    def __post_init__(self) -> None:
        taken = {name for kind in self.on for name in (*COMMON_LABELS, *OWN_LABELS[kind])}
        for name, _ in self.label:
            if name in taken:
                raise SettingError(f"label: an alert already has the label {name}")

    def is_of_interest(self, types: Iterable[str]) -> bool:
        return not self.consequent or any(map(matcher(self.consequent), types))
