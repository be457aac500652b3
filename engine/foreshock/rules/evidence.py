"""A rule's figures, worked out from the histories when it is announced or listed."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from foreshock.history import History
from foreshock.rules.spans import Spans, by_chance, match, minimal, timelines
from foreshock.settings import PARALLEL, SERIAL
from foreshock.signature import Episode, Rule
from foreshock.timestamps import rfc3339
from foreshock.trees.parallel import ParallelTree
from foreshock.trees.workspace import Workspace

LAST_SEEN = 3


class Evidence(NamedTuple):
    support: int
    antecedent_support: int
    lift: float
    p10_ms: int
    p50_ms: int
    p90_ms: int
    last_seen: tuple[str, ...]
    keys: int

    @property
    def confidence(self) -> float:
        return self.support / self.antecedent_support


class Occurrences:
    """Finds and remembers occurrences in histories that do not change while it lives."""

    def __init__(self, histories: list[History], work: Workspace, range_ms: int) -> None:
        self.histories = histories
        self.work = work
        self.range_ms = range_ms
        self.known: dict[str, dict[Episode, Spans]] = {SERIAL: {}, PARALLEL: {}}

    @cached_property
    def lines(self) -> dict[int, Spans]:
        return timelines(self.histories)

    def of(self, order: str, episode: Episode) -> Spans:
        if len(episode) == 1:
            return self.lines.get(episode[0]) or Spans()
        if episode not in self.known[order]:
            if order == SERIAL:
                self.known[order][episode] = self._minimal(episode, 1)
            else:
                self.find_parallel([episode])
        return self.known[order][episode]

    def find_parallel(self, episodes: Iterable[Episode]) -> None:
        """Find many episodes in one scan, ahead of `of`."""
        known = self.known[PARALLEL]
        wanted = {each: Spans() for each in episodes if len(each) > 1 and each not in known}
        if wanted:
            for key, history in enumerate(self.histories):
                ParallelTree(self.work, history, None).list_occurrences(wanted, key)
            known.update(wanted)

    def matches(self, rule: Rule) -> Spans:
        """From the end of the antecedent to the end of the rule, each time that the rule held."""
        if rule.order == SERIAL:
            return self._minimal(rule.antecedent + rule.consequent, len(rule.antecedent))
        found = Spans()
        causes, effects = self.of(PARALLEL, rule.antecedent), self.of(PARALLEL, rule.consequent)
        match(causes, effects, self.work.span_ms, 0, found)
        return found

    def evidence(self, rule: Rule) -> Evidence | None:
        """None if the rule never held."""
        matches = self.matches(rule)
        if not matches.size:
            return None
        causes, effects = self.of(rule.order, rule.antecedent), self.of(rule.order, rule.consequent)
        race = rule.order == SERIAL and rule.antecedent != rule.consequent
        chance = by_chance(causes, effects, min(1.0, self.work.span_ms / self.range_ms), race)
        p10, p50, p90 = matches.percentiles((10, 50, 90))
        return Evidence(
            support=matches.size,
            antecedent_support=causes.size,
            lift=round(matches.size / chance, 2),
            p10_ms=p10,
            p50_ms=p50,
            p90_ms=p90,
            last_seen=tuple(map(rfc3339, matches.last_ends(LAST_SEEN))),
            keys=matches.keys(),
        )

    def _minimal(self, episode: Episode, split: int) -> Spans:
        return minimal([self.of(SERIAL, (kind,)) for kind in episode], split, self.work.span_ms)
