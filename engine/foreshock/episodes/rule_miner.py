"""The `RuleMiner` of the papers, which reads its rules off the episode trees."""

from foreshock.episodes.miner import EpisodeMiner
from foreshock.episodes.rules.review import TreeReview
from foreshock.history.notices import Notices
from foreshock.history.subject import Subject
from foreshock.rule_miner import Verdict
from foreshock.settings import Settings
from foreshock.signature import Signature


class EpisodeRuleMiner:
    def __init__(self, settings: Settings, episodes: EpisodeMiner, notices: Notices) -> None:
        self.settings = settings
        self.episodes = episodes
        self.notices = notices

    def may_have_rules(self, subject: Subject) -> bool:
        return subject.episodes is not None and subject.episodes.trees[0].frequent > 0

    def verdicts(self, subject: Subject, every: bool) -> list[Verdict]:
        review = self._review(subject)
        verdicts = list(review.verdicts(every))
        self.notices.rules_capped(subject, review.capped)
        return verdicts

    def follows(self, subject: Subject, cause: str, effect: str) -> int:
        review = TreeReview(subject, self.settings, self.episodes.work)
        return review.occurrences.matches(self._pair(subject, cause, effect)).size

    def explain(self, subject: Subject, cause: str, effect: str) -> list[str]:
        review, rule = self._review(subject), self._pair(subject, cause, effect)
        causes, effects = (review.occurrences.of(rule.order, side).size for side in rule[1:])
        support = review.occurrences.matches(rule).size
        counts = (
            f"{cause} occurs {causes:,} times and {effect} {effects:,}; "
            f"the one is followed by the other within the span {support:,} times."
        )
        if self.settings.rules == "none":
            return [counts, "Failed: `rules` is none."]
        if any(rule == counted[0] for counted in review.valid()):
            return [counts, "It is reported."]
        floor = self.settings.confidence_floor
        failures = {
            "settings": "`consequent` leaves it out",
            "aged_out": "it never happens. A longer span may find it",
            "low_support": f"its support is under min-support ({self.settings.min_support})",
            "low_confidence": f"confidence {support / max(1, causes):.2f} is under {floor:g}",
            "left_out": "`max-length` or `max-episodes` leaves it out",
        }
        return [counts, f"Failed: {failures[review.shortfall(rule)]}."]

    def explain_apart(self, cause: str, effect: str) -> list[str]:
        return []

    def _review(self, subject: Subject) -> TreeReview:
        # Its trees may have been dropped since it was counted, or a pool's keys counted since.
        self.episodes.count(subject)
        return TreeReview(subject, self.settings, self.episodes.work)

    def _pair(self, subject: Subject, cause: str, effect: str) -> Signature:
        find = subject.alphabet.find
        return Signature(self.settings.orders[0], (find(cause),), (find(effect),))
