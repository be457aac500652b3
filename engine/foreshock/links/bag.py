"""A sorted multiset of whole numbers, for percentiles that follow a pool as its keys change."""

from array import array
from bisect import bisect_left, insort
from collections.abc import Iterable

# Up to this many new values, moving the others aside for each beats sorting them all. It is also
# the size of a sample.
FEW = 64


class Bag:
    __slots__ = ("_new", "_sorted")

    def __init__(self) -> None:
        self._sorted, self._new = array("q"), array("q")

    def __len__(self) -> int:
        return len(self._sorted) + len(self._new)

    def change(self, values: Iterable[int], sign: int) -> None:
        if sign > 0:
            self._new.extend(values)
            return
        held = self.values()
        for value in values:
            del held[bisect_left(held, value)]

    def values(self) -> "array[int]":
        if len(self._new) > FEW:
            self._sorted = array("q", sorted(self._sorted + self._new))
        else:
            for value in self._new:
                insort(self._sorted, value)
        del self._new[:]
        return self._sorted

    def share_apart(self, distance: int) -> float:
        """The share of values that are left if those within a distance of one kept are dropped."""
        values, place, kept = self.values(), 0, 0
        while place < len(values) and kept < FEW:
            place, kept = bisect_left(values, values[place] + distance), kept + 1
        return kept / max(1, place)

    def percentile(self, percent: int) -> int:
        """By nearest rank."""
        return self.values()[max(0, -(-percent * len(self) // 100) - 1)]
