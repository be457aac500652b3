"""Typed, growable arrays for the hot loops. Sizes count elements, and new elements are zero.

A compiled module reads and writes `vector.at[i]`. Compiled, `at` is a C pointer. Uncompiled, it is
a view that checks every index, and that stops working when the size changes, as a pointer may. So
read `at` again after anything that changes the size. Other modules use `vector[i]` or `tolist`.
"""

from array import array
from collections.abc import Iterable
from typing import Any

import cython

if cython.compiled:
    from cython.cimports.cpython.mem import PyMem_Free, PyMem_Realloc  # type: ignore
    from cython.cimports.libc.string import memcpy, memmove, memset  # type: ignore

# The bytes that the elements of all compiled vectors take.
_allocated = 0


def allocated() -> int:
    """The bytes in the vectors of this process. Uncompiled vectors are not counted."""
    return _allocated


class Vector:
    """What does not depend on the type of the elements. Compiled, one costs 48 bytes itself."""

    def __init__(self, size: int = 0) -> None:
        self.size = self.capacity = 0
        if not cython.compiled:
            self.at: Any = None
        if size or not cython.compiled:
            self.resize(size)

    def __len__(self) -> int:
        return self.size

    def nbytes(self) -> int:
        return self.capacity * self._width()

    def resize(self, size: int) -> None:
        if size < 0:
            raise ValueError("a vector's size cannot be negative")
        if size > self.capacity:
            self._reallocate(max(size, self.capacity + (self.capacity >> 2) + 4 * (self.size > 0)))
        if not cython.compiled:
            self.at = self._view(size)
        elif size > self.size:
            memset(self._address(self.size), 0, (size - self.size) * self._width())
        self.size = size

    def grow_to(self, size: int) -> None:
        """Make it at least this long."""
        if size > self.size:
            self.resize(size)

    def shrink(self) -> None:
        """Give back the room that is kept for growth."""
        if self.capacity > self.size:
            self._reallocate(self.size)

    def zero(self) -> None:
        size = self.size
        self.resize(0)
        self.resize(size)

    def move(self, target: int, source: int, count: int) -> None:
        """Copy `count` elements within the vector. The two ranges may overlap."""
        if min(target, source, count) < 0 or max(target, source) + count > self.size:
            raise IndexError("a move must stay within the vector")
        if not cython.compiled:
            self.at[target : target + count] = self.at[source : source + count]
        elif count:
            memmove(self._address(target), self._address(source), count * self._width())

    def to_bytes(self) -> bytes:
        """The elements, little-endian as every supported machine is."""
        if not cython.compiled:
            return bytes(self.at)
        return self._address(0)[: self.size * self._width()] if self.size else b""

    def load(self, data: bytes) -> None:
        """Become what `to_bytes` gave."""
        if len(data) % self._width():
            raise ValueError("the bytes are not a whole number of elements")
        self.resize(len(data) // self._width())
        if not cython.compiled:
            self.at[:] = memoryview(array(self._code(), data))
        elif self.size:
            memcpy(self._address(0), cython.cast(cython.p_char, data), len(data))

    def tolist(self) -> list[Any]:
        return array(self._code(), self.to_bytes()).tolist()

    def extend(self, values: Iterable[Any]) -> None:
        self.load(self.to_bytes() + array(self._code(), values).tobytes())

    def _view(self, size: int) -> Any:
        """Uncompiled: what takes the place of `at` at a new size."""
        store = array(self._code())
        if self.at is not None:
            store = self.at.obj
            self.at.release()
        del store[size:]
        store.frombytes(bytes((size - len(store)) * self._width()))
        return memoryview(store)

    def _reallocate(self, capacity: int) -> None:
        global _allocated
        if cython.compiled:
            start = PyMem_Realloc(self._address(0), capacity * self._width())
            if not start:
                raise MemoryError
            self._point(start)
            _allocated += (capacity - self.capacity) * self._width()
        self.capacity = capacity

    def _free(self) -> None:
        global _allocated
        PyMem_Free(self._address(0))
        _allocated -= self.capacity * self._width()

    def _lengthen(self) -> None:
        """Add one element, for the caller to set."""
        if cython.compiled and self.size < self.capacity:
            self.size += 1
        else:
            self.resize(self.size + 1)

    def _checked(self, index: int) -> int:
        if not 0 <= index < self.size:
            raise IndexError("vector index out of range")
        return index

    def _code(self) -> str:
        """The elements' type, as the `array` module writes it."""
        raise NotImplementedError

    def _width(self) -> int:
        return 0

    def _address(self, index: int) -> Any:
        return cython.NULL

    def _point(self, start: Any) -> None:
        pass


class Ints(Vector):
    """32-bit integers."""

    def __dealloc__(self) -> None:
        self._free()

    def __getitem__(self, index: int) -> int:
        return int(self.at[self._checked(index)])

    def append(self, value: int) -> None:
        self._lengthen()
        self.at[self.size - 1] = value

    def _code(self) -> str:
        return "i"

    def _width(self) -> int:
        return 4

    def _address(self, index: int) -> Any:
        return cython.cast(cython.p_char, self.at + index)

    def _point(self, start: Any) -> None:
        self.at = cython.cast(cython.p_int, start)


class Longs(Vector):
    """64-bit integers."""

    def __dealloc__(self) -> None:
        self._free()

    def __getitem__(self, index: int) -> int:
        return int(self.at[self._checked(index)])

    def append(self, value: int) -> None:
        self._lengthen()
        self.at[self.size - 1] = value

    def search(self, value: int, low: int, high: int) -> int:
        """The first place in the sorted range `[low, high)` with `value` or more, or `high`."""
        values = self.at
        if low >= high or values[high - 1] < value:
            return high
        while low < high:
            middle = (low + high) >> 1
            if values[middle] < value:
                low = middle + 1
            else:
                high = middle
        return low

    def _code(self) -> str:
        return "q"

    def _width(self) -> int:
        return 8

    def _address(self, index: int) -> Any:
        return cython.cast(cython.p_char, self.at + index)

    def _point(self, start: Any) -> None:
        self.at = cython.cast(cython.p_longlong, start)


class Doubles(Vector):
    """64-bit floating point numbers."""

    def __dealloc__(self) -> None:
        self._free()

    def __getitem__(self, index: int) -> float:
        return float(self.at[self._checked(index)])

    def append(self, value: float) -> None:
        self._lengthen()
        self.at[self.size - 1] = value

    def _code(self) -> str:
        return "d"

    def _width(self) -> int:
        return 8

    def _address(self, index: int) -> Any:
        return cython.cast(cython.p_char, self.at + index)

    def _point(self, start: Any) -> None:
        self.at = cython.cast(cython.p_double, start)
