"""Guesses from a sample which episodes of a long history will be frequent.

A new tree would read its history once for each length of episode, as each opens the next. With
the clear cases open from the start, one pass does most of that. A wrong guess costs only time: a
node that was missed opens later as any does, and one opened in vain is counted but never listed.
"""

from math import sqrt
from typing import Any

from foreshock.episodes.trees.keyed import KeyTree
from foreshock.episodes.trees.nodes import Nodes
from foreshock.history.events import History

# The sample is one run of events in so many.
RUN, ONE_IN = 512, 16
# Below this, a count in the sample says little.
LEAST_SUPPORT = 16 * ONE_IN
# An episode is in doubt if its count in the sample is within so many deviations of the threshold.
DOUBT = 2
# Opening those too spares a second pass, which costs about this part of the first. But many
# episodes can lie just under the threshold, so they are opened only if they add less than that.
SECOND_PASS = 0.3


def open_likely(tree: KeyTree) -> None:
    """For a tree that is in no pool and has counted nothing yet."""
    if tree.min_support >= LEAST_SUPPORT and tree.history.size >= RUN * ONE_IN:
        same_order: Any = type(tree)
        trial = same_order(tree.work, _sample(tree.history), None)
        expected = tree.min_support / tree.history.size * trial.history.size
        doubt = DOUBT * sqrt(expected)
        clear, doubtful = int(expected + doubt), int(expected - doubt)
        trial.min_support, trial.depth = clear, tree.depth
        trial.allow(trial.history.size)
        trial.count_all()
        trial.grow()
        if _work(trial.nodes, doubtful) < (1 + SECOND_PASS) * _work(trial.nodes, clear):
            trial.min_support = doubtful
            trial.nodes.touch_all()
            trial.grow()
        _open_like(tree.nodes, trial.nodes)


def _work(nodes: Nodes, least: int) -> int:
    """How often a walk goes on below a node, if those with at least this count are open."""
    return sum([nodes.count(node) for node in range(1, nodes.size) if nodes.count(node) >= least])


def _sample(history: History) -> History:
    sample = History()
    for start in range(0, history.size, RUN * ONE_IN):
        sample.extend(history, start, min(start + RUN, history.size))
    return sample


def _open_like(nodes: Nodes, other: Nodes) -> None:
    same = [0] * other.size
    for node in range(1, other.size):
        if other.is_open(node):
            same[node] = nodes.child(same[other.parent(node)], other.type_id(node))
            nodes.open(same[node])
