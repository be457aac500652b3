"""One key: takes its events, forgets old ones, and keeps its trees in step with both."""

from foreshock.history import History
from foreshock.settings import SERIAL
from foreshock.subjects.alphabet import Alphabet
from foreshock.subjects.subject import Subject
from foreshock.trees.keyed import BEGINNING, FOREVER, KeyTree
from foreshock.trees.nodes import Nodes
from foreshock.trees.parallel import ParallelTree
from foreshock.trees.serial import SerialTree
from foreshock.trees.workspace import Workspace


class Key(Subject):
    def __init__(self, key: str, pool: str | None, alphabet: Alphabet, work: Workspace) -> None:
        Subject.__init__(self, key, pool, alphabet, work)
        self.trees: tuple[KeyTree, ...]
        self.history = History()
        # The history less what `debounce` hides. The trees see only this.
        self.counted = History() if work.debounce_ms else self.history
        self.newest = self.cut = BEGINNING
        self.since = self.until = 0
        self.arrived_ms = 0
        self.overfull = False

    def accept(self, time: int, kind: int) -> None:
        """Queue an event that is not before the cut."""
        self.history.queue(time, kind)
        if time > self.newest:
            self.newest = time
            horizon = self.work.horizon_ms
            if horizon:
                # In whole numbers, as a quarter of the horizon may not be one.
                steps = 4 * (time - horizon) // horizon
                self.cut = max(self.cut, (steps * horizon + 3) // 4)

    def sprout(self, pools: list[Nodes | None]) -> None:
        """Plant a tree of each order, linked to the pool's nodes of that order if there are any."""
        self.plant(
            tuple(
                (SerialTree if order == SERIAL else ParallelTree)(self.work, self.counted, pool)
                for order, pool in zip(self.work.orders, pools, strict=True)
            )
        )

    def update(self) -> None:
        if not self.trees:
            self.sprout([None] * len(self.work.orders))
        history = self.history
        self.work.fit(len(self.alphabet.names))
        self._forget()
        queued = history.end
        history.sift(self.cut)
        if history.end < queued:
            self.alphabet.stale = True
        if history.end > history.size:
            self._admit()
        if history.size > self.work.max_history:
            self.overfull = True
            first_kept = history.size - (self.work.max_history - self.work.max_history // 5)
            self.cut = max(history.times.longs[first_kept], history.times.longs[0] + 1)
            self.cut = min(self.cut, self.newest)
            self._forget()
        if history.size:
            self.since, self.until = history.times.longs[0], history.times.longs[history.size - 1]
        self.grow()

    def expire(self) -> None:
        """Have the next update forget everything."""
        self.cut = FOREVER

    def histories(self) -> list[History]:
        return [self.counted]

    def size(self) -> int:
        return self.history.end

    def range(self) -> tuple[int, int]:
        return self.since, self.until

    def _admit(self) -> None:
        history, debounce = self.history, self.work.debounce_ms
        first = history.times.longs[history.size]
        for i in range(history.size, history.end):
            time = history.times.longs[i]
            if history.size == 0 or time > history.times.longs[history.size - 1]:
                self._expect(time, self.newest)
                break
            self._expect(time, time + debounce)
        self._add_drift()
        self._take_back()
        history.merge()
        if debounce:
            self.counted.debounce(history, first, debounce)
        self._count_again()

    def _forget(self) -> None:
        history, debounce = self.history, self.work.debounce_ms
        if history.size == 0 or history.times.longs[0] >= self.cut:
            return
        self.forgotten += history.index(self.cut)
        self.alphabet.stale = True
        self.drift += 1
        # A repeat counts again once the event that hid it has gone.
        self._expect(BEGINNING, self.cut + debounce)
        self._take_back()
        history.forget(self.cut)
        if debounce:
            self.counted.debounce(history, BEGINNING, debounce)
        self._count_again()

    def _add_drift(self) -> None:
        """An event moves the evidence by about one part in the count of its type."""
        tree = self.trees[0]
        for i in range(self.history.size, min(self.history.end, self.history.size + 256)):
            single = tree.nodes.find(0, self.history.types.ints[i])
            self.drift += 1.0 / (tree.nodes.count(single) + 1)

    def _expect(self, first: int, last: int) -> None:
        for tree in self.trees:
            tree.expect(first, last)

    def _take_back(self) -> None:
        for tree in self.trees:
            tree.take_back()

    def _count_again(self) -> None:
        for tree in self.trees:
            tree.count_again()
