"""A sorted multiset of whole numbers, for percentiles that follow a pool as its keys change."""

from array import array
from bisect import bisect_left, bisect_right, insort
from collections.abc import Iterable

# Up to this many new values, moving the others aside for each beats sorting them all.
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

    def has_distinct(self, fewest: float) -> bool:
        values, place, found = self.values(), 0, 0
        while place < len(values) and found < fewest:
            place, found = bisect_right(values, values[place]), found + 1
        return found >= fewest

    def percentile(self, percent: int) -> int:
        """By nearest rank."""
        return self.values()[max(0, -(-percent * len(self) // 100) - 1)]
