"""Events in two flat columns, sorted by time and then type, with no repeats.

Types are numbers, which an `Alphabet` gives out.
"""

from foreshock.vectors import Ints, Longs

# Before and after every time, with room to add a span or a lag.
BEGINNING = -(1 << 60)
FOREVER = 1 << 60
# An event packs into one sortable integer: 49 bits of time and 15 of type.
TYPE_BITS = 15
TYPE_LIMIT = 1 << TYPE_BITS


def pack(time: int, type_id: int) -> int:
    return time * (1 << TYPE_BITS) + type_id


def time_of(packed: int) -> int:
    return packed >> TYPE_BITS


def type_of(packed: int) -> int:
    return packed & ((1 << TYPE_BITS) - 1)


class History:
    def __init__(self) -> None:
        self.times = Longs()
        self.types = Ints()
        self.size = 0

    def index(self, time: int) -> int:
        """Where the first event at or after `time` is, or `size`."""
        return self.times.search(time, 0, self.size)

    def first(self) -> int:
        """The time of the first event. There must be one."""
        return int(self.times.at[0])

    def last(self) -> int:
        return int(self.times.at[self.size - 1])

    def holds(self, time: int, type_id: int) -> bool:
        i = self.index(time)
        while i < self.size and self.times.at[i] == time:
            if self.types.at[i] == type_id:
                return True
            i += 1
        return False

    def append(self, time: int, type_id: int) -> None:
        """Add an event that sorts after all the others."""
        self.times.append(time)
        self.types.append(type_id)
        self.size += 1

    def resize(self, size: int) -> None:
        self.times.resize(size)
        self.types.resize(size)
        self.size = size

    def put(self, i: int, time: int, type_id: int) -> None:
        self.times.at[i] = time
        self.types.at[i] = type_id

    def merge(self, other: "History") -> None:
        """Add events that it does not hold. Merging from the back leaves earlier ones unread."""
        old, new = self.size, other.size
        self.resize(old + new)
        while new > 0:
            if old > 0 and self._packed(old - 1) > other._packed(new - 1):
                old -= 1
                self.put(old + new, self.times.at[old], self.types.at[old])
            else:
                new -= 1
                self.put(old + new, other.times.at[new], other.types.at[new])

    def remove(self, other: "History") -> None:
        """Take out events that it holds."""
        gone = 0
        for i in range(self.size):
            if gone < other.size and self._packed(i) == other._packed(gone):
                gone += 1
            else:
                self.put(i - gone, self.times.at[i], self.types.at[i])
        self.resize(self.size - gone)

    def extend(self, source: "History", start: int, stop: int) -> None:
        """Append a range of another history's events."""
        for i in range(start, stop):
            self.append(source.times.at[i], source.types.at[i])

    def debounce(self, source: "History", first: int, debounce_ms: int) -> None:
        """Become `source` without its quick repeats, given that this holds up to time `first`."""
        self.resize(self.index(first))
        latest: dict[int, int] = {}
        for i in range(source.index(first - debounce_ms), source.size):
            time, type_id = source.times.at[i], source.types.at[i]
            before = latest.get(type_id)
            if time >= first and (before is None or before < time - debounce_ms):
                self.append(time, type_id)
            latest[type_id] = time

    def shrink(self) -> None:
        self.times.shrink()
        self.types.shrink()

    def nbytes(self) -> int:
        return self.times.nbytes() + self.types.nbytes()

    def _packed(self, i: int) -> int:
        return pack(self.times.at[i], self.types.at[i])
