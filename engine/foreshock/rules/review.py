"""Decides which of a subject's rules hold now, and why a live one no longer does."""

from functools import cached_property
from typing import TYPE_CHECKING

from foreshock.globs import matcher
from foreshock.rules.evidence import Evidence, Occurrences
from foreshock.rules.valid import is_confident, parallel_rules, serial_rules
from foreshock.settings import PARALLEL, SERIAL, Settings
from foreshock.signature import Episode, NamedRule, Rule
from foreshock.subjects.subject import Subject
from foreshock.trees.tree import Tree

if TYPE_CHECKING:
    from foreshock.significance.assessment import Assessment

# A significant rule stays live down to these parts of the thresholds, so that it does not flap.
SUPPORT_BAND = 0.6
CONFIDENCE_BAND = 0.8


class Review:
    """One look at a subject whose trees are up to date. Throw it away when the subject changes."""

    def __init__(self, subject: Subject, settings: Settings) -> None:
        self.subject = subject
        self.settings = settings
        self.significant = settings.rules == "significant"
        self.trees = {tree.order: tree for tree in subject.trees}
        self.capped = False
        self._evidence: dict[Rule, Evidence | None] = {}

    @cached_property
    def occurrences(self) -> Occurrences:
        since, until = self.subject.range()
        range_ms = until - since + self.settings.resolution_ms
        return Occurrences(self.subject.histories(), self.subject.work, range_ms)

    @cached_property
    def assessment(self) -> "Assessment":
        from foreshock.significance.assessment import Assessment  # A tenth of the start-up time.

        names = self.subject.alphabet.names
        return Assessment(self.subject.histories(), names, self.settings, self.is_valid)

    def qualifying(self) -> dict[Rule, tuple[int, int] | None]:
        """The rules that meet the thresholds, with their two supports where those came free."""
        if self.settings.rules == "none":
            return {}
        if self.significant:
            return {r: None for r in self.assessment.rules() if self._is_wanted(r.consequent)}
        found: dict[Rule, tuple[int, int] | None] = {}
        if SERIAL in self.trees:
            for rule, *supports in serial_rules(self.trees[SERIAL], self.settings.confidence_floor):
                if self._is_wanted(rule.consequent):
                    found[rule] = supports[0], supports[1]
        if PARALLEL in self.trees:
            found.update(self._parallel(self.trees[PARALLEL]))
        return found

    def is_valid(self, rule: Rule) -> bool:
        tree = self.trees.get(rule.order)
        if tree is None or not (antecedent_support := tree.support(rule.antecedent)):
            return False
        if rule.order == SERIAL:
            support = tree.support(rule.antecedent + rule.consequent)
        else:
            support = tree.support(rule.consequent) and self.occurrences.matches(rule).size
        return is_confident(support, antecedent_support, self.settings.confidence_floor)

    def evidence(self, rule: Rule) -> Evidence | None:
        if rule not in self._evidence:
            self._evidence[rule] = self.occurrences.evidence(rule)
        return self._evidence[rule]

    def fault(self, rule: Rule) -> str | None:
        """Why a live rule that no longer qualifies must go, or None if it may stay."""
        if not self.is_allowed(rule):
            return "settings"
        if (evidence := self.evidence(rule)) is None:
            return "aged_out"
        support_band, confidence_band = (
            (SUPPORT_BAND, CONFIDENCE_BAND) if self.significant else (1, 1)
        )
        if self.least_support(rule, evidence) < support_band * self.settings.min_support:
            return "low_support"
        if evidence.confidence < confidence_band * self.settings.confidence_floor:
            return "low_confidence"
        return self.assessment.fault(rule) if self.significant else "left_out"

    def name(self, rule: Rule) -> NamedRule:
        spell = self.subject.alphabet.spell
        return rule.order, spell(rule.order, rule.antecedent), spell(rule.order, rule.consequent)

    def rule(self, name: NamedRule) -> Rule | None:
        """None if one of its types has been forgotten."""
        order, *sides = name
        antecedent, consequent = (self.subject.alphabet.read(order, side) for side in sides)
        return Rule(order, antecedent, consequent) if antecedent and consequent else None

    def _parallel(self, tree: Tree) -> dict[Rule, tuple[int, int]]:
        spell, room = self.subject.alphabet.spell, self.settings.max_rules
        # The order settles which rules a limit lets in, so it must not hang on type ids.
        episodes = sorted(
            map(tree.episode, tree.frequent_nodes()),
            key=lambda each: (len(each), -tree.support(each), spell(PARALLEL, each)),
        )
        found = {}
        for rule, support, antecedent_support in parallel_rules(
            episodes,
            self.occurrences,
            self.settings.confidence_floor,
            self.settings.rules == "pruned",
            self._is_wanted,
        ):
            if room is not None and len(rule.antecedent) + len(rule.consequent) > 2:
                if not room:
                    self.capped = True
                    break
                room -= 1
            found[rule] = support, antecedent_support
        return found

    def least_support(self, rule: Rule, evidence: Evidence) -> int:
        """The lowest of the supports that `min_support` applies to."""
        if rule.order == SERIAL:
            return evidence.support
        return min(evidence.antecedent_support, self.occurrences.of(PARALLEL, rule.consequent).size)

    def is_allowed(self, rule: Rule) -> bool:
        if self.settings.rules == "none" or rule.order not in self.trees:
            return False
        types = rule.antecedent + rule.consequent
        if self.significant and (
            len(types) > self.settings.longest or set(rule.antecedent) & set(rule.consequent)
        ):
            return False
        return self._is_wanted(rule.consequent)

    def _is_wanted(self, consequent: Episode) -> bool:
        if not self.settings.consequent:
            return True
        matches, names = matcher(self.settings.consequent), self.subject.alphabet.names
        return any(matches(names[kind]) for kind in consequent)
