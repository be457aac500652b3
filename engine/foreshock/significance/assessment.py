"""The significant rules of one history, or of a pool's: a pure function of the events."""

from collections import defaultdict
from collections.abc import Callable
from functools import cached_property

from foreshock.history.events import History
from foreshock.settings import Settings
from foreshock.signature import Signature as Rule
from foreshock.significance.effect import DECISIVE, LENIENT, Effect
from foreshock.significance.explanation import explain
from foreshock.significance.link import Link
from foreshock.significance.pairs import INCIDENTS, Pairs
from foreshock.significance.timeline import Timeline, meetings


class Assessment:
    """`valid` says whether a rule has the support and confidence that the settings ask for."""

    def __init__(
        self,
        histories: list[History],
        names: list[str],
        settings: Settings,
        valid: Callable[[Rule], bool],
    ) -> None:
        self.histories, self.names, self.settings, self.valid = histories, names, settings, valid
        self.span_ms = settings.reach_ms

    def rules(self) -> list[Rule]:
        enough = max(INCIDENTS, self.settings.min_support)
        if self.settings.longest < 2 or meetings(self.histories, self.span_ms, enough) < enough:
            return []
        return [rule for effect in self._effects.values() for rule in effect.rules()]

    def fault(self, rule: Rule) -> str | None:
        """Why a live rule must be retired, or None while it is within the lenient band."""
        types = rule.antecedent + rule.consequent
        single = len(rule.antecedent) == 1
        if (
            len(rule.consequent) > 1
            or not len(set(types)) == len(types) <= self.settings.longest
            or (single and rule.order != self.settings.orders[0])
        ):
            return "redundant"
        effect = self._effect(rule.consequent[0])
        links = [
            self._pairs.passed.get((cause, effect.kind))
            or self._pairs.link(cause, effect.kind, LENIENT)
            for cause in rule.antecedent
        ]
        for link in links:
            if fault := self._pairs.fault(link, LENIENT):
                return fault
            if self._pairs.outweighed(link, LENIENT):
                return "reversed"
        if not single:
            return effect.joint_fault(rule, links)
        if effect.replacing(links[0].cause, DECISIVE):
            return "superseded"
        return "explained" if effect.explains(links[0]) else None

    def explain(self, cause: int, effect: int) -> list[str]:
        """The counts for `cause => effect` and each test, passed or failed, in plain words."""
        return explain(self._effect(effect), cause)

    @cached_property
    def _pairs(self) -> Pairs:
        step_ms = self.settings.resolution_ms
        return Pairs(Timeline(self.histories, len(self.names), self.span_ms, step_ms), self.names)

    @cached_property
    def _effects(self) -> dict[int, Effect]:
        causes: dict[int, list[Link]] = defaultdict(list)
        for link in self._pairs.passed.values():
            if not self._pairs.outweighed(link, 1.0):
                causes[link.effect].append(link)
        return {
            kind: Effect(kind, causes[kind], self._pairs, self.settings, self.valid)
            for kind in sorted(causes, key=self.names.__getitem__)
        }

    def _effect(self, kind: int) -> Effect:
        return self._effects.get(kind) or Effect(kind, [], self._pairs, self.settings, self.valid)
