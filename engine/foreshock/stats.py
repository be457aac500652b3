"""Sums up a forest, for metrics."""

from collections.abc import Iterable
from heapq import nlargest
from typing import NamedTuple

from foreshock.announcing.recorder import Recorder, stamped
from foreshock.records import Rule
from foreshock.subjects.subject import Subject


class Stats(NamedTuple):
    keys: int
    pools: int
    events: int
    nodes: int
    # Trees that the budget has shortened.
    shortened: int
    live_episodes: int
    live_rules: int


class Size(NamedTuple):
    """A pool's has no key."""

    key: str | None
    pool: str | None
    nodes: int


def stats(subjects: Iterable[Subject]) -> Stats:
    keys = pools = events = nodes = shortened = episodes = rules = 0
    for subject in subjects:
        if subject.key is None:
            pools += 1
        else:
            keys += 1
            events += subject.size()
        nodes += subject.nodes()
        if subject.limits or subject.depths:
            shortened += len(subject.shortened())
        for live in subject.episodes.values():
            episodes += len(live)
        rules += len(subject.rules)
    return Stats(keys, pools, events, nodes, shortened, episodes, rules)


def largest(subjects: Iterable[Subject], most: int) -> list[Size]:
    found = nlargest(most, subjects, key=Subject.nodes)
    return [Size(subject.key, subject.pool, subject.nodes()) for subject in found]


def strongest(subjects: Iterable[Subject], most: int) -> list[Rule]:
    """The live rules of highest confidence, then support, as last announced."""
    rules = ((subject, *rule) for subject in subjects for rule in subject.rules.items())
    found = nlargest(most, rules, key=lambda rule: (rule[2][0].confidence, rule[2][0].support))
    return [
        stamped(Recorder(subject).rule("new", name, evidence), announced_at, None)
        for subject, name, (evidence, announced_at) in found
    ]
