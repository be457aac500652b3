"""The alerts on each kind of record that `--on` can name."""

from typing import Any

from foreshock.records import Finding
from foreshock.timestamps import to_millis
from foreshock.values import MINUTE_MS
from foreshock_worker.alerting.policy import Policy, Texts
from foreshock_worker.output import incidents, warnings, wording

LEAST_CONFIDENCE_OF_A_RULE = 0.5
MOST_SYMPTOMS = 30


class OnFindings(Policy):
    """Says that something was learnt, which can wait: so these alone are capped."""

    output = "findings"

    @property
    def most_per_minute(self) -> int:
        return self.settings.alerts_per_minute

    def announced_ms(self, record: Finding) -> int:
        return to_millis(record["announced_at"])

    def wants(self, record: Finding, published_ms: int, since_ms: int) -> bool:
        return self.announced_ms(record) >= since_ms

    def priority(self, record: Finding) -> tuple[Any, ...]:
        return record["announced_at"], -record.get("confidence", 0)

    def ends_ms(self, record: Finding, now_ms: int) -> int:
        return now_ms + self.settings.firing_time_ms

    def annotations(self, record: Finding) -> Texts:
        return {
            "summary": record["text"],
            "support": f"{record['support']:,}",
            "lift": wording.lift(record),
            "window": wording.window(record),
            "history": f"{record['since']} to {record['until']}",
            "retired_because": record.get("reason"),
        }


class OnRules(OnFindings):
    kind = "rule"
    default_name = "ForeshockNewRule"
    main_label = "rule"

    @property
    def ledger_name(self) -> str:
        """As in the first release, whose alerts must not page again."""
        return self.name

    def wants(self, record: Finding, published_ms: int, since_ms: int) -> bool:
        least = self.settings.min_confidence
        return (
            super().wants(record, published_ms, since_ms)
            and record["confidence"] >= (LEAST_CONFIDENCE_OF_A_RULE if least is None else least)
            and record["lead_time_ms"]["p50"] >= self.settings.min_lead_time_ms
            and self.settings.is_of_interest(record["consequent"])
        )

    def labels(self, record: Finding) -> Texts:
        return {
            "key": record["key"],
            "rule": wording.pattern(record),
            "order": record["order"],
            "consequent": wording.JOINERS[record["order"]].join(record["consequent"]),
        }

    def annotations(self, record: Finding) -> Texts:
        return super().annotations(record) | {
            "support": f"{record['support']:,} of {record['antecedent_support']:,}",
            "confidence": wording.percent(record["confidence"]),
            "lead_time": wording.lead_time(record),
            "via": wording.via(record),
            "scope": record.get("scope"),
            "last_seen": ", ".join(record["last_seen"]),
        }


class OnGroups(OnFindings):
    kind = "group"
    default_name = "ForeshockNewGroup"
    main_label = "types"

    def wants(self, record: Finding, published_ms: int, since_ms: int) -> bool:
        is_new = super().wants(record, published_ms, since_ms)
        return is_new and self.settings.is_of_interest(record["events"])

    def labels(self, record: Finding) -> Texts:
        return {"kind": self.kind, "key": record["key"], "types": wording.pattern(record)}


class OnWarnings(Policy):
    kind = "warning"
    output = "warnings"
    default_name = "ForeshockWarning"
    main_label = "expect"

    def wants(self, record: Finding, published_ms: int, since_ms: int) -> bool:
        """One that is open is news, however long ago it was raised."""
        return (
            record["probability"] >= (self.settings.min_confidence or 0)
            and warnings.expected_notice_ms(record) >= self.settings.min_lead_time_ms
            and self.settings.is_of_interest([record["expect"]])
        )

    def priority(self, record: Finding) -> tuple[Any, ...]:
        return (record["from"],)

    def ends_ms(self, record: Finding, now_ms: int) -> int:
        """The miss ends it first, with its outcome. This is for when the worker is down."""
        until_ms = to_millis(record["until"])
        return until_ms + MINUTE_MS if until_ms > now_ms else until_ms

    def labels(self, record: Finding) -> Texts:
        return {"kind": self.kind, "key": record["key"], "expect": record["expect"]}

    def annotations(self, record: Finding) -> Texts:
        return {
            "summary": record["text"],
            "probability": wording.percent(record["probability"]),
            "record": f"{record['hits']:,} of {record['trials']:,}",
            "because": warnings.signs(record),
            "expected": f"{record['from']} to {record['until']}",
            "outcome": None if record["state"] == "open" else warnings.outcome(record),
        }


class OnIncidents(Policy):
    kind = "incident"
    output = "incidents"
    # Only the ledger has this name. An alert has that of its root, unless one is set.
    default_name = "ForeshockIncident"
    main_label = "root"
    posts_changes = True

    def wants(self, record: Finding, published_ms: int, since_ms: int) -> bool:
        """A backfill's incidents are old when they are published. One that waited for the
        forwarder was not, and still pages."""
        oldest_ms = max(since_ms, published_ms - self.settings.max_incident_delay_ms)
        is_large = len(record["alarms"]) >= self.settings.min_onsets
        return is_large and to_millis(record["last_at"]) >= oldest_ms

    def priority(self, record: Finding) -> tuple[Any, ...]:
        return (-record["events"],)

    def ends_ms(self, record: Finding, now_ms: int) -> None:
        return None

    def labels(self, record: Finding) -> Texts:
        root = record["root"]
        name = self.settings.alert_name or root["type"]
        return {"alertname": name, "kind": self.kind, "key": root["key"], "root": root["type"]}

    def annotations(self, record: Finding) -> Texts:
        return {
            "summary": record["text"],
            "symptoms": "; ".join(incidents.symptoms(record, MOST_SYMPTOMS)),
            "alarms": f"{record['events']:,}",
            "keys": f"{incidents.key_count(record):,}",
            "began": record["root"]["time"],
        }


POLICIES: dict[str, type[Policy]] = {
    "rules": OnRules,
    "groups": OnGroups,
    "warnings": OnWarnings,
    "incidents": OnIncidents,
}
