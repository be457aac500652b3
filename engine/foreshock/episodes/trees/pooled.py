"""A pool's tree. It walks no history: its counts are the sums that its keys' trees pass on.

A key need not keep its tree for that. What it has passed on follows from its history and from which
of the pool's nodes are open, so a tree made for the moment serves as well.
"""

from foreshock.episodes.trees.keyed import KeyTree
from foreshock.episodes.trees.state import key_tree
from foreshock.episodes.trees.tree import Tree
from foreshock.episodes.trees.workspace import Workspace
from foreshock.history.events import BEGINNING, History
from foreshock.history.key import Key
from foreshock.vectors import Ints

# How a type stands to an opening: it is in a longer episode that opens, or it opens itself.
IN_EPISODE, ALONE = 1, 2


class PoolTree(Tree):
    def __init__(self, order: str, work: Workspace, keys: dict[str, Key]) -> None:
        Tree.__init__(self, order, work, None)
        self.keys = keys
        # The keys whose own trees it has had to shorten, for the miner to take.
        self.shortened: list[Key] = []

    def count_children(self) -> None:
        roles = self._opening_types()
        for key in self.keys.values():
            if (member := self._tree_of(key)) is not None:
                member.follow_pool(self)
                self._take_counts(key, member)
            elif self._may_occur(key.counted, roles):
                self._count_once(key.counted, True)
            if self.has_overflowed():
                return

    def replant(self) -> None:
        self.clear(None)
        for key in self.keys.values():
            if (member := self._tree_of(key)) is not None:
                member.join(self.nodes)
                self._take_counts(key, member)
            elif key.counted.size:
                self._count_once(key.counted, False)

    def has_overflowed(self) -> bool:
        """Like `overflows`, but it judges the nodes only as often as the keys' work pays for."""
        if self.nodes.received < self.nodes.size and not self.nodes.overgrown:
            return False
        self.nodes.received = 0
        return self.overflows()

    def _take_counts(self, key: Key, member: KeyTree) -> None:
        """A key's tree does not grow here, but only when the key is counted and gives it room."""
        while member.overflows():
            member.shorten(member.fitting_depth())
            self.shortened.append(key)

    def _tree_of(self, key: Key) -> KeyTree | None:
        state = key.episodes
        trees: tuple[KeyTree, ...] = () if state is None else state.trees
        for tree in trees:
            if tree.order == self.order:
                return tree
        return None

    def _count_once(self, history: History, only_opening: bool) -> None:
        member = key_tree(self.order, self.work, history, self.nodes)
        member.count_all()
        if only_opening:
            member.nodes.assume_passed(self.nodes)
        member.nodes.pass_all_on()

    def _opening_types(self) -> Ints:
        roles = Ints(self.work.type_count)
        for node in range(1, self.nodes.size):
            if self.nodes.is_opening(node):
                for type_id in self.episode(node):
                    roles.at[type_id] |= IN_EPISODE if self.nodes.parent(node) else ALONE
        return roles

    def _may_occur(self, history: History, roles: Ints) -> bool:
        """Whether a history may hold an opening episode. Few do, as it has just become frequent."""
        previous = BEGINNING
        for i in range(history.size):
            if role := roles.at[history.types.at[i]]:
                if role & ALONE or history.times.at[i] - previous <= self.work.span_ms:
                    return True
                previous = history.times.at[i]
        return False
