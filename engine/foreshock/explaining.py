"""Answers "why is there no A => B?", by choosing the subjects that a miner is asked about."""

from collections.abc import Iterable

from foreshock.history.subject import Subject
from foreshock.rule_miner import RuleMiner

KEYS_SHOWN = 3


def explain(subjects: Iterable[Subject], miner: RuleMiner, cause: str, effect: str) -> list[str]:
    """For each pool, and for the keys on which the one follows the other most."""
    pools: list[Subject] = []
    keys: list[Subject] = []
    seen: set[str] = set()
    for subject in subjects:
        present = {name for name in (cause, effect) if _has(subject, name)}
        seen |= present
        if present == {cause, effect}:
            (pools if subject.key is None else keys).append(subject)
    if missing := [name for name in (cause, effect) if name not in seen]:
        return [f"No event has the type {name!r}." for name in missing]
    if not pools and not keys:
        return [f"No key has both {cause!r} and {effect!r}.", *miner.explain_apart(cause, effect)]

    def rank(subject: Subject) -> tuple[int, str]:
        return -miner.follows(subject, cause, effect), subject.label()

    lines = []
    for subject in sorted(pools, key=rank) + sorted(keys, key=rank)[:KEYS_SHOWN]:
        lines.append(f"{cause} => {effect} on {subject.label()}:")
        lines += [f"  {line}" for line in miner.explain(subject, cause, effect)]
    if len(keys) > KEYS_SHOWN:
        lines.append(
            f"Other keys with both types, and no more support: {len(keys) - KEYS_SHOWN:,}."
        )
    return lines + miner.explain_apart(cause, effect)


def _has(subject: Subject, name: str) -> bool:
    if not subject.alphabet.count(name):
        return False
    # A pool's keys share its alphabet.
    is_key = subject.key is not None
    return not is_key or subject.alphabet.find(name) in subject.histories()[0].types.tolist()
