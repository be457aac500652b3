"""A vector of tree nodes. A node's fields lie together, as a walk reads several at once."""

from typing import Any

import cython

from foreshock.vectors import Vector


class PlainNode:
    """A node when uncompiled. Compiled, it is the C struct with the same fields."""

    def __init__(self) -> None:
        self.parent = self.type_id = self.length = 0
        self.count = 0
        self.is_frequent = False
        # The flags of `nodes`: whether it is open, and how it stands to an opening.
        self.state = 0
        # The support that was last announced.
        self.announced = 0
        # The nodes whose counts have changed form a chain.
        self.is_touched = False
        self.next_touched = 0
        # Where its children start in the hash table, or 0 if it has none.
        self.first_slot = 0


class NodeRows(Vector):
    def __dealloc__(self) -> None:
        self._free()

    def _view(self, size: int) -> Any:
        if not cython.compiled:
            return (self.at or []) + [PlainNode() for _ in range(size - self.size)]
        return None

    def _width(self) -> int:
        return int(cython.sizeof(self.at[0])) if cython.compiled else 0

    def _address(self, index: int) -> Any:
        return cython.cast(cython.p_char, self.at + index)

    def _point(self, start: Any) -> None:
        self.at = cython.cast("NodePointer", start)
