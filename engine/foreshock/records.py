"""The record of a finding: what the library returns, a line of JSON, a message on the topic."""

from hashlib import blake2b
from typing import Any

from orjson import dumps

from foreshock.announcing.sentences import sentence
from foreshock.rules.evidence import Evidence
from foreshock.signature import NamedRule, Names
from foreshock.subjects.subject import Subject
from foreshock.timestamps import rfc3339

VERSION = 1

Finding = dict[str, Any]


class Records:
    """Writes findings about one subject, as it is now."""

    def __init__(self, subject: Subject) -> None:
        self.key = subject.key
        self.pool = subject.pool
        since, until = subject.range()
        self.since, self.until = rfc3339(since), rfc3339(until)

    def episode(self, change: str, order: str, names: Names, support: int, keys: int) -> Finding:
        record = self._start(change, "episode", order, (names,), keys)
        record["events"] = list(names)
        record["support"] = support
        record["since"] = self.since
        record["until"] = self.until
        return record

    def rule(self, change: str, name: NamedRule, evidence: Evidence) -> Finding:
        order, antecedent, consequent = name
        return self._start(change, "rule", order, (antecedent, consequent), evidence.keys) | {
            "antecedent": list(antecedent),
            "consequent": list(consequent),
            "support": evidence.support,
            "antecedent_support": evidence.antecedent_support,
            "confidence": evidence.confidence,
            "lift": evidence.lift,
            "lead_time_ms": {
                "p10": evidence.p10_ms,
                "p50": evidence.p50_ms,
                "p90": evidence.p90_ms,
            },
            "last_seen": list(evidence.last_seen),
            "since": self.since,
            "until": self.until,
            "text": sentence(self.key, self.pool, name, evidence),
        }

    def _start(
        self, change: str, kind: str, order: str, sides: tuple[Names, ...], keys: int
    ) -> Finding:
        identity = dumps((self.key, self.pool, kind, order, sides))
        record: Finding = {
            "version": VERSION,
            "id": blake2b(identity, digest_size=12).hexdigest(),
            "change": change,
            "kind": kind,
            "order": order,
            "key": self.key,
        }
        if self.pool is not None:
            record["pool"] = self.pool
        if self.key is None:
            record["keys"] = keys
        return record


def evidence_of(rule: Finding) -> Evidence:
    """The reverse of `Records.rule`."""
    lead = rule["lead_time_ms"]
    return Evidence(
        rule["support"],
        rule["antecedent_support"],
        rule["lift"],
        lead["p10"],
        lead["p50"],
        lead["p90"],
        tuple(rule["last_seen"]),
        rule.get("keys", 1),
    )


def stamped(record: Finding, announced_at: int | None, reason: str | None) -> Finding:
    if announced_at is not None:
        record["announced_at"] = rfc3339(announced_at)
    if reason is not None:
        record["reason"] = reason
    return record
