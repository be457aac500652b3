"""Compares a miner's verdicts on rules and groups with what has been announced."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from msgspec.structs import replace

from foreshock.announcing.recorder import far_apart
from foreshock.history.subject import Subject
from foreshock.mute import Mute
from foreshock.records import AnyFinding, Group, Rule
from foreshock.rule_miner import Fault, Verdict
from foreshock.timestamps import rfc3339

# How far a figure must move for an update. Support, lift and lags must double or halve.
CONFIDENCE_STEP = 0.1
# Alerts go by a threshold on confidence, so a smaller move counts if it passes a whole tenth.
CROSSING_STEP = 0.01
LAG_STEP_MS = 1000

Told = TypeVar("Told", bound=Rule | Group)


def announce(
    subject: Subject, verdicts: Iterable[Verdict], now_ms: int | None, changes: list[AnyFinding]
) -> None:
    """Add to `changes` what is new, has moved or must retire, and remember it."""
    live = subject.announced or {}
    # A miner may read what was announced until its last verdict.
    for verdict in list(verdicts):
        told = live.get(verdict.id)
        if isinstance(verdict, Fault):
            if told is not None:
                changes.append(restated(live.pop(told.id), subject, "retired", verdict.reason))
        elif told is None:
            at = None if now_ms is None else rfc3339(now_ms)
            live[verdict.id] = replace(verdict, announced_at=at)
            changes.append(live[verdict.id])
        elif _moved(told, verdict):
            live[verdict.id] = replace(verdict, change="updated", announced_at=told.announced_at)
            changes.append(live[verdict.id])
    subject.announced = live or None


def listed(verdicts: Iterable[Verdict]) -> list[Rule | Group]:
    """What holds: rules and then groups, each in order of name."""
    return sorted((each for each in verdicts if not isinstance(each, Fault)), key=_by_name)


def muted(verdicts: Iterable[Verdict], subject: Subject, mute: Mute) -> Iterator[Verdict]:
    """The verdicts on what the user has not muted, and faults for the live ones that are."""
    for verdict in verdicts:
        if not _is_muted(verdict, mute):
            yield verdict
    for told in (subject.announced or {}).values():
        if _is_muted(told, mute):
            yield Fault(told.id, "settings")


def restated(told: Told, subject: Subject, change: str, reason: str | None) -> Told:
    """The figures last announced, with the subject's range of today."""
    since, until = map(rfc3339, subject.range())
    return replace(told, change=change, reason=reason, since=since, until=until)


def counts_moved(told: Rule, support: int, antecedent_support: int) -> bool:
    crossed = 10 * support // antecedent_support != 10 * told.support // told.antecedent_support
    # Confidence dips with each cause until its effect comes, so one occurrence is never enough.
    step = max(CROSSING_STEP if crossed else CONFIDENCE_STEP, 2 / antecedent_support)
    moved = abs(support / antecedent_support - told.confidence)
    return moved >= step or far_apart(told.support, support)


def _by_name(record: Rule | Group) -> tuple[object, ...]:
    if isinstance(record, Group):
        return True, record.events
    return False, record.order, record.antecedent, record.consequent, record.scope or ""


def _is_muted(verdict: Verdict, mute: Mute) -> bool:
    if isinstance(verdict, Rule):
        return any(
            mute.covers(verdict.key, verdict.antecedent, each) for each in verdict.consequent
        )
    return isinstance(verdict, Group) and mute.covers_group(verdict.key, verdict.events)


def _moved(told: Rule | Group, now: Rule | Group) -> bool:
    if max(told.lift, now.lift) > 2 * min(told.lift, now.lift) or _window_moved(told, now):
        return True
    if isinstance(told, Rule) and isinstance(now, Rule):
        return (
            counts_moved(told, now.support, now.antecedent_support)
            or _lag_moved(told.lead_time_ms.p50, now.lead_time_ms.p50)
            or told.via != now.via
        )
    return far_apart(told.support, now.support)


def _window_moved(told: Rule | Group, now: Rule | Group) -> bool:
    if told.window_ms is None or now.window_ms is None:
        return told.window_ms is not now.window_ms
    return _lag_moved(told.window_ms.until, now.window_ms.until)


def _lag_moved(told_ms: int, now_ms: int) -> bool:
    return far_apart(told_ms, now_ms) and abs(told_ms - now_ms) >= LAG_STEP_MS
