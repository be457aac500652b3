"""Tells when a key or pool comes up against a limit."""

from collections import deque
from typing import NamedTuple

from foreshock.settings import Settings
from foreshock.subjects.subject import Subject


class Notice(NamedTuple):
    """`kind` is shortened, pairs_capped, rules_capped or history_cut."""

    kind: str
    text: str


class Notices:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        # Bounded, for callers who never ask.
        self.waiting: deque[Notice] = deque(maxlen=10_000)

    def take(self) -> list[Notice]:
        taken = list(self.waiting)
        self.waiting.clear()
        return taken

    def check_trees(self, subject: Subject) -> None:
        budget = f"max-episodes ({self.settings.max_episodes or 0:,})"
        shortened, capped = [], []
        for tree in subject.trees:
            if tree.depth < self.settings.longest:
                shortened.append(
                    f"{tree.order} episodes stop at {tree.depth} events, to fit {budget}"
                )
            if tree.frequent > tree.budget:
                capped.append(f"{tree.order} pairs pass {budget}: no more are listed as episodes")
        self._set(subject, "shortened", shortened)
        self._set(subject, "pairs_capped", capped)

    def check_rules(self, subject: Subject, capped: bool) -> None:
        if not capped and not subject.limits:
            return
        text = (
            f"parallel rules have reached max-rules ({self.settings.max_rules or 0:,}): "
            "longer ones are left out; raise it, or min-confidence or min-support"
        )
        self._set(subject, "rules_capped", [text] if capped else [])

    def history_cut(self, subject: Subject) -> None:
        text = (
            f"passed max-history ({self.settings.max_history or 0:,}): its oldest events are gone"
        )
        self._tell(subject, Notice("history_cut", text))

    def _set(self, subject: Subject, kind: str, texts: list[str]) -> None:
        """Record which limits of one kind hold now, and tell of those that did not before."""
        now = [Notice(kind, text) for text in texts]
        for notice in now:
            if notice not in subject.limits:
                self._tell(subject, notice)
        subject.limits = (*[each for each in subject.limits if each[0] != kind], *now)

    def _tell(self, subject: Subject, notice: Notice) -> None:
        self.waiting.append(Notice(notice.kind, f"{subject.label()}: {notice.text}"))
