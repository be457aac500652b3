"""What a key and a pool have in common: trees, and a memory of what was announced."""

from typing import TYPE_CHECKING

from foreshock.history import History
from foreshock.signature import NamedRule, Names
from foreshock.subjects.alphabet import Alphabet
from foreshock.trees.tree import Tree
from foreshock.trees.workspace import Workspace

if TYPE_CHECKING:
    from foreshock.rules.evidence import Evidence

# Tidying costs a pass over the trees, so it waits until this part of the events has gone.
TIDY_EVERY = 8


class Subject:
    def __init__(
        self, key: str | None, pool: str | None, alphabet: Alphabet, work: Workspace
    ) -> None:
        self.key = key
        self.pool = pool
        self.alphabet = alphabet
        self.work = work
        # Trees are derived, and planted when first needed. Only their depths are stored.
        self.trees: tuple[Tree, ...] = ()
        self.depths: dict[str, int] | None = None
        self.forgotten = 0
        # What is live: the figures last announced, and the time of the first announcement.
        self.episodes: dict[str, dict[Names, tuple[int, int | None]]] = {}
        self.rules: dict[NamedRule, tuple[Evidence, int | None]] = {}
        # Whether it is in the forest's queues, and how far its counts have moved since a review.
        self.uncounted = self.unreviewed = False
        self.drift = 0.0
        # The limits that it is at, so that each is reported once.
        self.limits: tuple[tuple[str, str], ...] = ()

    def update(self) -> None:
        """Bring the trees up to date with the events that have come."""
        raise NotImplementedError

    def histories(self) -> list[History]:
        """What the trees count over."""
        raise NotImplementedError

    def size(self) -> int:
        """How many events it holds."""
        raise NotImplementedError

    def range(self) -> tuple[int, int]:
        """The times of its first and last events, or of the last that it had."""
        raise NotImplementedError

    def plant(self, trees: tuple[Tree, ...]) -> None:
        self.trees = trees
        for tree in trees:
            if self.depths is not None and tree.order in self.depths:
                tree.depth = min(tree.depth, self.depths[tree.order])
        self.depths = None

    def grow(self) -> None:
        tidy = self.forgotten > 0 and self.forgotten * TIDY_EVERY >= self.size()
        for tree in self.trees:
            tree.grow()
            if tidy:
                tree.tidy()
        if tidy:
            self.forgotten = 0

    def is_empty(self) -> bool:
        return self.size() == 0

    def is_past_budget(self) -> bool:
        for tree in self.trees:
            if tree.depth < self.work.longest or tree.frequent > tree.budget:
                return True
        return False

    def label(self) -> str:
        if self.key is None:
            return f"pool {self.pool!r}"
        return f"key {self.key!r}" + ("" if self.pool is None else f" of pool {self.pool!r}")

    def shortened(self) -> dict[str, int]:
        """The depths of the trees that the budget has shortened."""
        if not self.trees:
            return self.depths or {}
        return {tree.order: tree.depth for tree in self.trees if tree.depth < self.work.longest}

    def nodes(self) -> int:
        total = 0
        for tree in self.trees:
            total += tree.nodes.size - 1
        return total
