"""Writes the records of one key's or pool's findings."""

from typing import Any

from foreshock.history.subject import Subject
from foreshock.records import FINDINGS_VERSION, Episode, Group, Rule, id_of
from foreshock.settings import PARALLEL
from foreshock.signature import NamedRule, Names
from foreshock.timestamps import rfc3339


class Recorder:
    """For a subject as it is now. `keys` is how many keys give support, which a pool reports."""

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

    def rule(self, name: NamedRule, keys: int, **figures: Any) -> Rule:
        """`figures` are the other fields of a `Rule`, from `support` to `text`."""
        order, antecedent, consequent = name
        return Rule(
            id=self.rule_id(name, figures.get("scope")),
            order=order,
            antecedent=list(antecedent),
            consequent=list(consequent),
            **self._common(keys),
            **figures,
        )

    def group(self, names: Names, keys: int, **figures: Any) -> Group:
        """`figures` are the other fields of a `Group`."""
        return Group(
            id=self.group_id(names),
            order=PARALLEL,
            events=sorted(names),
            **self._common(keys),
            **figures,
        )

    def rule_id(self, name: NamedRule, scope: str | None = None) -> str:
        order, *sides = name
        return id_of(self.key, self.pool, "rule", order, sides, *([scope] if scope else []))

    def group_id(self, names: Names) -> str:
        return id_of(self.key, self.pool, "group", PARALLEL, (sorted(names),))

    def _common(self, keys: int) -> dict[str, Any]:
        return {
            "version": FINDINGS_VERSION,
            "change": "new",
            "key": self.key,
            "pool": self.pool,
            "keys": keys if self.key is None else None,
            "since": self.since,
            "until": self.until,
        }


def name_of(rule: Rule) -> NamedRule:
    return rule.order, tuple(rule.antecedent), tuple(rule.consequent)


def far_apart(one: int, other: int) -> bool:
    """Whether a figure has doubled or halved, which makes it news."""
    return one >= 2 * other or other >= 2 * one
