"""Lists the valid rules of a tree: all of them, or those that EMDO-P's pruning leaves."""

from collections.abc import Callable, Iterator
from itertools import combinations, groupby
from math import floor

from foreshock.episodes.rules.occurrences import Occurrences
from foreshock.episodes.trees.spans import match
from foreshock.episodes.trees.tree import Tree
from foreshock.settings import PARALLEL, SERIAL
from foreshock.signature import Signature, TypeIds

# A rule, its support and its antecedent's.
Counted = tuple[Signature, int, int]


def is_confident(support: int, antecedent_support: int, min_confidence: float) -> bool:
    return support > 0 and support / antecedent_support >= min_confidence


def serial_rules(tree: Tree, min_confidence: float) -> Iterator[Counted]:
    for node in tree.frequent_nodes():
        episode, support = tree.episode(node), tree.node_support(node)
        for split in range(1, len(episode)):
            antecedent_support = tree.support(episode[:split])
            if is_confident(support, antecedent_support, min_confidence):
                yield (
                    Signature(SERIAL, episode[:split], episode[split:]),
                    support,
                    antecedent_support,
                )


def parallel_rules(
    episodes: list[TypeIds],
    occurrences: Occurrences,
    min_confidence: float,
    pruned: bool,
    is_wanted: Callable[[TypeIds], bool],
) -> Iterator[Counted]:
    """Rules between frequent `episodes`, which come shortest first. So do the consequents.

    It is lazy, so that a caller with a limit pays only for what it takes.
    """
    valid: dict[TypeIds, set[TypeIds]] = {episode: set() for episode in episodes}
    span_ms = occurrences.work.span_ms
    occurrences.find_parallel(episodes)
    for length, level in groupby(episodes, len):
        # Pruning needs to know of unwanted consequents too.
        consequents = [
            (each, occurrences.of(PARALLEL, each), frozenset(combinations(each, length - 1)))
            for each in level
            if pruned or is_wanted(each)
        ]
        for antecedent in episodes:
            causes, held = occurrences.of(PARALLEL, antecedent), valid[antecedent]
            needed = max(1, floor(min_confidence * causes.size))
            for consequent, effects, subsets in consequents:
                if pruned and length > 1 and not subsets <= held:
                    continue
                support = match(causes, effects, span_ms, needed, None)
                if support and is_confident(support, causes.size, min_confidence):
                    held.add(consequent)
                    if is_wanted(consequent):
                        yield Signature(PARALLEL, antecedent, consequent), support, causes.size
