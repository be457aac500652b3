"""Writes the records of one key's or pool's findings."""

from typing import TypeVar

from foreshock.announcing.rule_text import sentence
from foreshock.records import FINDINGS_VERSION, Episode, LeadTime, Mined, Rule, id_of
from foreshock.rules.evidence import Evidence
from foreshock.signature import NamedRule, Names
from foreshock.subjects.subject import Subject
from foreshock.timestamps import rfc3339

T = TypeVar("T", bound=Mined)


class Recorder:
    """For a subject as it is now."""

    def __init__(self, subject: Subject) -> None:
        self.key = subject.key
        self.pool = subject.pool
        since, until = subject.range()
        self.since, self.until = rfc3339(since), rfc3339(until)

    def episode(self, change: str, order: str, names: Names, support: int, keys: int) -> Episode:
        return Episode(
            version=FINDINGS_VERSION,
            id=id_of(self.key, self.pool, "episode", order, (names,)),
            change=change,
            order=order,
            key=self.key,
            pool=self.pool,
            keys=keys if self.key is None else None,
            events=list(names),
            support=support,
            since=self.since,
            until=self.until,
        )

    def rule(self, change: str, name: NamedRule, evidence: Evidence) -> Rule:
        order, antecedent, consequent = name
        return Rule(
            version=FINDINGS_VERSION,
            id=id_of(self.key, self.pool, "rule", order, (antecedent, consequent)),
            change=change,
            order=order,
            key=self.key,
            pool=self.pool,
            keys=evidence.keys if self.key is None else None,
            antecedent=list(antecedent),
            consequent=list(consequent),
            support=evidence.support,
            antecedent_support=evidence.antecedent_support,
            confidence=evidence.confidence,
            lift=evidence.lift,
            lead_time_ms=LeadTime(evidence.p10_ms, evidence.p50_ms, evidence.p90_ms),
            last_seen=list(evidence.last_seen),
            since=self.since,
            until=self.until,
            text=sentence(self.key, self.pool, name, evidence),
        )


def evidence_of(rule: Rule) -> Evidence:
    """The reverse of `Recorder.rule`."""
    lead = rule.lead_time_ms
    return Evidence(
        rule.support,
        rule.antecedent_support,
        rule.lift,
        lead.p10,
        lead.p50,
        lead.p90,
        tuple(rule.last_seen),
        rule.keys or 1,
    )


def stamped(record: T, announced_at: int | None, reason: str | None) -> T:
    if announced_at is not None:
        record.announced_at = rfc3339(announced_at)
    record.reason = reason
    return record
