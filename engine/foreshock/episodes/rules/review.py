"""Decides which of a subject's rules are valid now, and why a live one no longer is."""

from collections.abc import Iterator

from foreshock.announcing.recorder import Recorder, name_of
from foreshock.announcing.rules import counts_moved
from foreshock.episodes.rules.occurrences import Occurrences
from foreshock.episodes.rules.valid import Counted, parallel_rules, serial_rules
from foreshock.episodes.trees.tree import Tree
from foreshock.episodes.trees.workspace import Workspace
from foreshock.globs import matcher
from foreshock.history.subject import Subject
from foreshock.records import Group, Rule
from foreshock.rule_miner import Fault, Verdict
from foreshock.settings import PARALLEL, SERIAL, Settings
from foreshock.signature import NamedRule, Signature, TypeIds


class TreeReview:
    """One look at a subject whose trees are up to date. Throw it away when the subject changes."""

    def __init__(self, subject: Subject, settings: Settings, work: Workspace) -> None:
        self.subject = subject
        self.settings = settings
        trees = () if subject.episodes is None else subject.episodes.trees
        self.trees: dict[str, Tree] = {tree.order: tree for tree in trees}
        self.occurrences = Occurrences(subject, work, settings.resolution_ms)
        # Whether `max-rules` has left any out.
        self.capped = False

    def verdicts(self, every: bool) -> Iterator[Verdict]:
        unjudged, recorder = dict(self.subject.announced or {}), Recorder(self.subject)
        for rule, support, antecedent_support in self.valid():
            name = self.name(rule)
            told = unjudged.pop(recorder.rule_id(name), None) if unjudged else None
            is_wanted = every or _may_be_news(told, support, antecedent_support)
            if is_wanted and (record := self.occurrences.record(rule, name)):
                yield record
        for told in unjudged.values():
            yield Fault(told.id, self.fault(told))

    def valid(self) -> Iterator[Counted]:
        if SERIAL in self.trees:
            for counted in serial_rules(self.trees[SERIAL], self.settings.confidence_floor):
                if self._is_wanted(counted[0].consequent):
                    yield counted
        if PARALLEL in self.trees:
            yield from self._parallel(self.trees[PARALLEL])

    def fault(self, told: Rule | Group) -> str:
        """Why a live rule is not among the valid."""
        if isinstance(told, Group) or told.scope or told.order not in self.settings.orders:
            return "settings"
        if (rule := self.signature(name_of(told))) is None:
            return "aged_out"
        return self.shortfall(rule)

    def shortfall(self, rule: Signature) -> str:
        if not self._is_wanted(rule.consequent):
            return "settings"
        if not (support := self.occurrences.matches(rule).size):
            return "aged_out"
        causes, effects = (self.occurrences.of(rule.order, side).size for side in rule[1:])
        if (support if rule.order == SERIAL else min(causes, effects)) < self.settings.min_support:
            return "low_support"
        return "low_confidence" if support / causes < self.settings.confidence_floor else "left_out"

    def name(self, rule: Signature) -> NamedRule:
        spell = self.subject.alphabet.spell
        return rule.order, spell(rule.order, rule.antecedent), spell(rule.order, rule.consequent)

    def signature(self, name: NamedRule) -> Signature | None:
        """None if one of its types has been forgotten."""
        order, *sides = name
        antecedent, consequent = (self.subject.alphabet.read(order, side) for side in sides)
        return Signature(order, antecedent, consequent) if antecedent and consequent else None

    def _parallel(self, tree: Tree) -> Iterator[Counted]:
        spell, room = self.subject.alphabet.spell, self.settings.max_rules
        # The order settles which rules a limit lets in, so it must not hang on type ids.
        episodes = sorted(
            map(tree.episode, tree.frequent_nodes()),
            key=lambda each: (len(each), -tree.support(each), spell(PARALLEL, each)),
        )
        for counted in parallel_rules(
            episodes,
            self.occurrences,
            self.settings.confidence_floor,
            self.settings.rules == "pruned",
            self._is_wanted,
        ):
            rule = counted[0]
            if room is not None and len(rule.antecedent) + len(rule.consequent) > 2:
                if not room:
                    self.capped = True
                    return
                room -= 1
            yield counted

    def _is_wanted(self, consequent: TypeIds) -> bool:
        if not self.settings.consequent:
            return True
        matches, names = matcher(self.settings.consequent), self.subject.alphabet.names
        return any(matches(names[type_id]) for type_id in consequent)


def _may_be_news(told: Rule | Group | None, support: int, antecedent_support: int) -> bool:
    # One with a window was announced as a significant rule, and so with other figures.
    if not isinstance(told, Rule) or told.window_ms is not None:
        return True
    return counts_moved(told, support, antecedent_support)
