"""A pool's tree. It walks no history: its counts are the sums that its keys' trees pass on."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from foreshock.trees.keyed import KeyTree
from foreshock.trees.nodes import Nodes
from foreshock.trees.tree import Tree
from foreshock.trees.workspace import Workspace

if TYPE_CHECKING:
    from foreshock.subjects.key import Key


class PoolTree(Tree):
    def __init__(self, order: str, work: Workspace, keys: Mapping[str, "Key"]) -> None:
        super().__init__(order, work, None)
        self.keys = keys

    def count_children(self) -> None:
        for member in self._members():
            member.follow_pool()
            if self.gives_up():
                return

    def replant(self, pool: Nodes | None) -> None:
        self.clear(pool)
        for member in self._members():
            member.replant(self.nodes)
            member.grow()

    def _members(self) -> Iterator[KeyTree]:
        for key in self.keys.values():
            yield from (tree for tree in key.trees if tree.order == self.order)
