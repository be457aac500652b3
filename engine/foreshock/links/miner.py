"""The `RuleMiner` of significant rules, and the `Listener` that keeps its counts."""

from collections.abc import Iterator

from foreshock.announcing.recorder import name_of
from foreshock.episodes.rules.review import Review
from foreshock.episodes.rules.valid import is_confident
from foreshock.episodes.trees.workspace import Workspace
from foreshock.history.editor import Edit
from foreshock.history.key import Key
from foreshock.history.pool import Pool
from foreshock.history.store import Store
from foreshock.history.subject import Subject
from foreshock.records import Rule
from foreshock.rule_miner import Fault, Verdict
from foreshock.settings import SERIAL, Settings
from foreshock.signature import Signature
from foreshock.significance.assessment import Assessment
from foreshock.topology import Topology

# A significant rule stays live down to these parts of the thresholds, so that it does not flap.
SUPPORT_BAND = 0.6
CONFIDENCE_BAND = 0.8


class LinkMiner:
    def __init__(self, settings: Settings, store: Store) -> None:
        self.settings = settings
        self.store = store
        self.topology: Topology | None = None
        self.work = Workspace(settings)

    def set_topology(self, topology: Topology | None) -> None:
        self.topology = topology

    def before_edit(self, key: Key, pool: Pool | None, edit: Edit) -> None:
        """Each review reads the whole history, so there is nothing to take back."""

    def after_edit(self, key: Key, pool: Pool | None, edit: Edit) -> None:
        """Nor anything to count again."""

    def nbytes(self, subject: Subject) -> int:
        """The size of `subject.links`. Asked only if that is not None."""
        return 0

    def release(self, key: Key) -> None:
        """Drop what can be worked out again. Asked only if `key.links` is not None."""
        key.links = None

    def may_have_rules(self, subject: Subject) -> bool:
        least = self.settings.min_support
        return subject.size() >= 2 * least and subject.alphabet.frequent(least) >= 2

    def verdicts(self, subject: Subject, every: bool) -> Iterator[Verdict]:
        review, assessment = self._look_at(subject)
        unjudged = dict(subject.announced or {})
        for rule in assessment.rules():
            if review._is_wanted(rule.consequent):
                record = review.occurrences.record(rule, review.name(rule))
                assert record is not None
                unjudged.pop(record.id, None)
                yield record
        for told in unjudged.values():
            live = review.signature(name_of(told)) if isinstance(told, Rule) else None
            fault = "aged_out" if live is None else self._fault(review, assessment, live)
            if fault:
                yield Fault(told.id, fault)
            elif live and (record := review.occurrences.record(live, review.name(live))):
                yield record

    def follows(self, subject: Subject, cause: str, effect: str) -> int:
        review, _ = self._look_at(subject)
        return review.occurrences.matches(self._pair(subject, cause, effect)).size

    def explain(self, subject: Subject, cause: str, effect: str) -> list[str]:
        review, assessment = self._look_at(subject)
        rule = self._pair(subject, cause, effect)
        causes, effects = (review.occurrences.of(rule.order, side).size for side in rule[1:])
        support = review.occurrences.matches(rule).size
        lines = [
            f"{cause} occurs {causes:,} times and {effect} {effects:,}; "
            f"the one is followed by the other within the span {support:,} times."
        ]
        if rule in assessment.rules() and review._is_wanted(rule.consequent):
            lines.append("It is reported.")
        elif not support:
            return [*lines, "Failed: it never happens. A longer span may find it."]
        elif cause == effect or review.shortfall(rule) != "left_out":
            return [*lines, "Failed: a setting such as min-support leaves it out, or A is B."]
        return lines + assessment.explain(rule.antecedent[0], rule.consequent[0])

    def explain_apart(self, cause: str, effect: str) -> list[str]:
        return []

    def _look_at(self, subject: Subject) -> tuple[Review, Assessment]:
        settings, names = self.settings, subject.alphabet.names
        self.work.fit(len(names))
        review = Review(subject, settings, self.work)

        def is_valid(rule: Signature) -> bool:
            if rule.order not in settings.orders:
                return False
            causes, effects = (review.occurrences.of(rule.order, side).size for side in rule[1:])
            support = review.occurrences.matches(rule).size
            least = support if rule.order == SERIAL else min(causes, effects)
            return least >= settings.min_support and is_confident(
                support, causes, settings.confidence_floor
            )

        return review, Assessment(subject.histories(), names, settings, is_valid)

    def _fault(self, review: Review, assessment: Assessment, rule: Signature) -> str | None:
        settings, types = self.settings, rule.antecedent + rule.consequent
        if (
            rule.order not in settings.orders
            or not len(set(types)) == len(types) <= settings.longest
            or not review._is_wanted(rule.consequent)
        ):
            return "settings"
        if not (support := review.occurrences.matches(rule).size):
            return "aged_out"
        causes, effects = (review.occurrences.of(rule.order, side).size for side in rule[1:])
        least = support if rule.order == SERIAL else min(causes, effects)
        if least < SUPPORT_BAND * settings.min_support:
            return "low_support"
        if support / causes < CONFIDENCE_BAND * settings.confidence_floor:
            return "low_confidence"
        return assessment.fault(rule)

    def _pair(self, subject: Subject, cause: str, effect: str) -> Signature:
        find = subject.alphabet.find
        return Signature(self.settings.orders[0], (find(cause),), (find(effect),))
