"""What the forest asks of whichever miner finds the rules: links, or the episode trees."""

from collections.abc import Iterable
from typing import NamedTuple, Protocol

from foreshock.history.subject import Subject
from foreshock.records import Group, Rule


class Fault(NamedTuple):
    """Why the live rule or group with this id no longer holds."""

    id: str
    reason: str


# One that holds, with its current figures and the change `new`; or a live one that does not.
Verdict = Rule | Group | Fault


class RuleMiner(Protocol):
    def may_have_rules(self, subject: Subject) -> bool:
        """Whether a subject with none announced is worth a review. Asked after every count."""

    def verdicts(self, subject: Subject, every: bool) -> Iterable[Verdict]:
        """On all that holds, and all in `subject.announced`.

        Unless `every`, a live one may be left out if its figures have not moved. The forest decides
        what is news. It may also only list the verdicts, so they must not count as announced.
        """

    def follows(self, subject: Subject, cause: str, effect: str) -> int:
        """How often one type follows another, to choose the keys that are worth explaining."""

    def explain(self, subject: Subject, cause: str, effect: str) -> list[str]:
        """Why there is, or is not, a rule between two types that the subject has."""

    def explain_apart(self, cause: str, effect: str) -> list[str]:
        """What there is to add about how two types meet across keys. Mostly nothing."""
