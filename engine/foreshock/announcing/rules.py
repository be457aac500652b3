"""Compares a subject's rules with those announced.

A rule is announced when it qualifies, and then stays live until the review finds a fault with it.
For significant rules the two thresholds lie apart, so a rule that hovers does not flap.
"""

from collections.abc import Iterator

from foreshock.announcing.recorder import Recorder, stamped
from foreshock.records import AnyFinding
from foreshock.rules.evidence import Evidence
from foreshock.rules.review import Review
from foreshock.signature import NamedRule, Rule
from foreshock.trees.tree import far_apart

# How far a figure must move for an update. Support, lift and lead time must double or halve.
CONFIDENCE_STEP = 0.1
# Alerts go by a threshold on confidence, so a smaller move counts if it passes a whole tenth.
CROSSING_STEP = 0.01
LEAD_STEP_MS = 1000

# A rule, with its supports if they are known yet, or the reason to retire it.
Verdict = tuple[Rule, tuple[int, int] | None] | str


def live_rules(review: Review) -> list[AnyFinding]:
    """The rules that are live or would be, with their current figures."""
    records = Recorder(review.subject)
    found: list[AnyFinding] = []
    for name, verdict in sorted(_verdicts(review), key=lambda item: item[0]):
        if not isinstance(verdict, str) and (evidence := review.evidence(verdict[0])):
            found.append(records.rule("new", name, evidence))
    return found


def rule_changes(review: Review, now_ms: int | None, changes: list[AnyFinding]) -> None:
    verdicts = list(_verdicts(review))
    if not verdicts:
        return
    records, live = Recorder(review.subject), review.subject.rules
    for name, verdict in verdicts:
        told, announced_at = live.get(name, (None, now_ms))
        if isinstance(verdict, str):
            record = records.rule("retired", name, live.pop(name)[0])
            changes.append(stamped(record, announced_at, verdict))
            continue
        rule, supports = verdict
        if told and supports and not _counts_moved(told, *supports):
            continue
        if (evidence := review.evidence(rule)) and (not told or _moved(told, evidence)):
            live[name] = evidence, announced_at
            record = records.rule("updated" if told else "new", name, evidence)
            changes.append(stamped(record, announced_at, None))


def _verdicts(review: Review) -> Iterator[tuple[NamedRule, Verdict]]:
    """On each rule that qualifies or is live."""
    qualifying = {review.name(each[0]): each for each in review.qualifying().items()}
    yield from qualifying.items()
    for name in review.subject.rules:
        if name not in qualifying:
            rule = review.rule(name)
            yield name, "aged_out" if rule is None else review.fault(rule) or (rule, None)


def _counts_moved(told: Evidence, support: int, antecedent_support: int) -> bool:
    crossed = 10 * support // antecedent_support != 10 * told.support // told.antecedent_support
    # Confidence dips with each cause until its effect comes, so one occurrence is never enough.
    step = max(CROSSING_STEP if crossed else CONFIDENCE_STEP, 2 / antecedent_support)
    moved = abs(support / antecedent_support - told.confidence)
    return moved >= step or far_apart(told.support, support)


def _moved(told: Evidence, now: Evidence) -> bool:
    return (
        _counts_moved(told, now.support, now.antecedent_support)
        or (far_apart(told.p50_ms, now.p50_ms) and abs(told.p50_ms - now.p50_ms) >= LEAD_STEP_MS)
        or max(told.lift, now.lift) > 2 * min(told.lift, now.lift)
    )
