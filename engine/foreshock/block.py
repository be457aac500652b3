"""Flat, growable memory for the hot loops.

Compiled, `ints`, `longs` and `floats` are C pointers into one buffer. Uncompiled, they are views
of it that check every index. Either way, `reserve` replaces them: read them again after it.
"""

import cython


class Block:
    """Zeroed bytes, seen as 32-bit integers, 64-bit integers or doubles."""

    def __init__(self, nbytes: int = 8) -> None:
        self.ints: memoryview[int]
        self.longs: memoryview[int]
        self.floats: memoryview[float]
        self.capacity = 0
        self.store = bytearray()
        self._grow(max(nbytes, 8))

    def reserve(self, nbytes: int) -> None:
        """Make room for at least `nbytes`, keeping what is there."""
        if nbytes > self.capacity:
            self._grow(max(nbytes, self.capacity + (self.capacity >> 2) + 32))

    def move(self, target: int, source: int, nbytes: int) -> None:
        self.store[target : target + nbytes] = self.store[source : source + nbytes]

    def _grow(self, nbytes: int) -> None:
        size = (nbytes + 7) & ~7
        store = bytearray(size)
        store[: self.capacity] = self.store
        self.store = store
        self.capacity = size
        if cython.compiled:
            start = cython.cast(cython.p_char, store)
            self.ints = cython.cast(cython.p_int, start)
            self.longs = cython.cast(cython.p_longlong, start)
            self.floats = cython.cast(cython.p_double, start)
        else:
            self.ints = memoryview(store).cast("i")
            self.longs = memoryview(store).cast("q")
            self.floats = memoryview(store).cast("d")
