"""A tree that counts over one key's history, and follows its edits.

An edit upsets only the occurrences that end in a stretch of time after it. So the tree takes back
the occurrences in those stretches, the history changes, and it counts them again. Appending is the
cheapest case of the same thing, with nothing to take back.
"""

from foreshock.episodes.trees.nodes import Nodes
from foreshock.episodes.trees.tree import Tree
from foreshock.episodes.trees.workspace import Workspace
from foreshock.history.editor import Edit
from foreshock.history.events import BEGINNING, FOREVER, History

# A history this short is read again for less than an early opening would waste.
CHEAP_TO_READ = 128
# An opening asks whether the tree overflows after this many events, and at each doubling.
FIRST_CHECK = 4096


class KeyTree(Tree):
    def __init__(self, order: str, work: Workspace, history: History, pool: Nodes | None) -> None:
        Tree.__init__(self, order, work, pool)
        self.history = history
        # How many events the last edit made it read.
        self.walked = 0
        # Set only during `follow_pool`, as a pool's tree points to its keys'.
        self.opening_pool: Tree | None = None
        # During an edit, each stretch that is upset: its first time, and the first after it.
        self.stretches: list[tuple[int, int]] = []

    def take_back(self, edit: Edit) -> None:
        """Before an edit."""
        self._find_stretches(edit)
        history, upset = self.history, 0
        for first, after in self.stretches:
            upset += history.index(after) - history.index(first)
        # One walk over everything is less than two over most of it.
        if 2 * upset > history.size:
            self.stretches = [(BEGINNING, FOREVER)]
            self.unsettle(0)
            self.nodes.zero()
        else:
            self.unsettle(history.index(self.stretches[0][0]))
            self._walk_stretches(-1)

    def count_again(self) -> None:
        """After an edit."""
        self.walked = self._walk_stretches(1)
        self.stretches.clear()

    def count_all(self) -> None:
        """For a tree that has counted nothing yet."""
        self.walked = self.history.size
        if self.history.size:
            self.walk(0, self.history.size, 1)

    def nearly_ripe(self) -> list[int]:
        """Opening reads the whole history, so a stream opens now what it would open soon."""
        nodes, found = self.nodes, []
        streaming = self.history.size > max(CHEAP_TO_READ, 8 * self.walked)
        if streaming and 4 * self.frequent < self.budget():
            for node in range(1, nodes.size):
                near = 2 * nodes.count(node) > self.min_support
                if near and nodes.length(node) < self.depth and not nodes.is_open(node):
                    found.append(node)
        return found

    def count_children(self) -> None:
        if self.history.size:
            self.walk(0, self.history.size, 1)

    def replant(self) -> None:
        self.nodes.zero()
        self.nodes.pass_all_on()
        self.join(self.nodes.pool)

    def join(self, pool: Nodes | None) -> None:
        """Start again from no nodes, in a pool that has none of its counts."""
        self.clear(pool)
        self.unsettle(0)
        self.count_all()

    def follow_pool(self, pool: Tree) -> None:
        """Count the nodes that the pool's opening calls for."""
        if lagging := self.nodes.catch_up(pool.nodes):
            self.opening_pool = pool
            self.open(lagging)
            self.opening_pool = None

    def must_stop_opening(self) -> bool:
        """Whether it, or the pool that it is opening nodes for, is to be planted again anyway."""
        overflows, pool = self.overflows(), self.opening_pool
        if pool is not None and pool.overflows():
            pool.nodes.overgrown = self.nodes.stopped = True
        return overflows or self.nodes.stopped

    def reach(self, last: int) -> int:
        """The time from which occurrences end as before, whatever changes up to `last`."""
        raise NotImplementedError

    def walk(self, start: int, stop: int, weight: int) -> None:
        """Add `weight` for each occurrence that ends at an event in `[start, stop)`."""
        raise NotImplementedError

    def unsettle(self, start: int) -> None:
        """Drop whatever is remembered of the events from `start` on."""

    def _find_stretches(self, edit: Edit) -> None:
        events, history = edit.events, self.history
        if not edit.adds:
            self.stretches.append((edit.first, self.reach(edit.last)))
            return
        # Under `debounce`, a late event can hide others for this long after it.
        debounce_ms = edit.last - events.last()
        first = after = edit.first
        for i in range(events.size):
            time = events.times.at[i]
            if time > after:
                self.stretches.append((first, after))
                first = time
            if history.size == 0 or time > history.last():
                after = FOREVER
                break
            if time + debounce_ms + self.work.span_ms >= after:
                after = self.reach(time + debounce_ms)
        self.stretches.append((first, after))

    def _walk_stretches(self, weight: int) -> int:
        walked = 0
        for first, after in self.stretches:
            start, stop = self.history.index(first), self.history.index(after)
            if start < stop and not self.nodes.stopped:
                self.walk(start, stop, weight)
                walked += stop - start
        return walked
