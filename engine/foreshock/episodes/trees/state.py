"""What the episode miner keeps for one key or pool."""

from foreshock.episodes.trees.keyed import KeyTree
from foreshock.episodes.trees.nodes import Nodes
from foreshock.episodes.trees.parallel import ParallelTree
from foreshock.episodes.trees.serial import SerialTree
from foreshock.episodes.trees.tree import Tree
from foreshock.episodes.trees.workspace import Workspace
from foreshock.history.events import History
from foreshock.settings import SERIAL

# What this object costs, and each live episode in it.
STATE_BYTES, EPISODE_BYTES = 150, 70


class TreeState:
    def __init__(self) -> None:
        # One of each order. They can be worked out from the history, so they may be absent.
        self.trees: tuple[Tree, ...] = ()
        # By order, what outlasts a tree: its depth if it is shortened, and its surplus if any.
        self.depths: dict[str, int] | None = None
        self.surpluses: dict[str, int] | None = None
        # How many events have come or gone since the trees were last tidied.
        self.arrived = self.forgotten = 0
        # The alphabet's generation at the last announcement, or -1 if `live` came from outside.
        self.generation = 0
        # The live episodes, each as its order and then its types: the support last announced,
        # and the time of the first announcement.
        self.live: dict[tuple[str, ...], tuple[int, int | None]] = {}

    def plant(self, trees: list[Tree]) -> None:
        self.trees = tuple(trees)
        for tree in trees:
            if self.depths is not None:
                tree.depth = min(tree.depth, self.depths.get(tree.order, tree.depth))
            if self.surpluses is not None:
                tree.surplus = self.surpluses.get(tree.order, 0)
        self.surpluses = None

    def drop_trees(self) -> None:
        if self.trees:
            self.surpluses = {t.order: t.surplus for t in self.trees if t.surplus} or None
            self.trees = ()

    def node_count(self) -> int:
        return sum([tree.nodes.size - 1 for tree in self.trees])

    def tree_bytes(self) -> int:
        total = 0
        for tree in self.trees:
            total += tree.nbytes()
        return total

    def nbytes(self) -> int:
        return STATE_BYTES + self.tree_bytes() + EPISODE_BYTES * len(self.live)


def key_tree(order: str, work: Workspace, history: History, pool: Nodes | None) -> KeyTree:
    return SerialTree(work, history, pool) if order == SERIAL else ParallelTree(work, history, pool)
