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
# Many episodes can lie just under the threshold, so the bar is this many deviations above it.
MARGIN = 1.5


def open_likely(tree: KeyTree) -> None:
    """For a tree that is in no pool and has counted nothing yet."""
    if tree.min_support >= LEAST_SUPPORT and tree.history.size >= RUN * ONE_IN:
        same_order: Any = type(tree)
        trial = same_order(tree.work, _sample(tree.history), None)
        expected = tree.min_support / tree.history.size * trial.history.size
        trial.min_support, trial.depth = int(expected + MARGIN * sqrt(expected)), tree.depth
        trial.allow(trial.history.size)
        trial.count_all()
        trial.grow()
        _open_like(tree.nodes, trial.nodes)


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
