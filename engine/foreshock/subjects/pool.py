"""Keys that also count together."""

from foreshock.history import History
from foreshock.subjects.alphabet import Alphabet
from foreshock.subjects.key import Key
from foreshock.subjects.subject import Subject
from foreshock.trees.pooled import PoolTree
from foreshock.trees.workspace import Workspace


class Pool(Subject):
    def __init__(self, name: str, work: Workspace) -> None:
        super().__init__(None, name, Alphabet(), work)
        self.keys: dict[str, Key] = {}
        self.events = 0
        self.known_range = (0, 0)
        self.range_is_stale = True

    def update(self) -> None:
        self._sprout()
        self.grow()

    def update_key(self, key: Key) -> None:
        """Bring one key up to date. The pool's own `update` must follow, after any number."""
        self._sprout()
        if not key.trees:
            key.sprout([tree.nodes for tree in self.trees])
        size, since, drift = key.history.size, key.since, key.drift
        key.update()
        self.events += key.history.size - size
        self.drift += (key.drift - drift) / len(self.keys)
        if size and (key.since > since or not key.history.size):
            self.forgotten += max(1, size - key.history.size)
            self.range_is_stale = True
        elif key.history.size and not self.range_is_stale:
            first, last = self.known_range
            self.known_range = min(first, key.since), max(last, key.until)

    def is_empty(self) -> bool:
        return not self.keys

    def histories(self) -> list[History]:
        return [key.counted for key in self.keys.values() if key.counted.size]

    def size(self) -> int:
        return self.events

    def range(self) -> tuple[int, int]:
        if self.range_is_stale and self.events:
            keys = [key for key in self.keys.values() if key.history.size]
            self.known_range = min(key.since for key in keys), max(key.until for key in keys)
            self.range_is_stale = False
        return self.known_range

    def _sprout(self) -> None:
        """Plant the trees. Sums need every key, so restored ones are counted now."""
        if not self.trees:
            self.plant(tuple(PoolTree(order, self.work, self.keys) for order in self.work.orders))
            for key in self.keys.values():
                self.update_key(key)
