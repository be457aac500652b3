"""The last state of each record of one kind, within a budget of memory."""

import heapq
from collections import OrderedDict
from collections.abc import Callable, Iterator
from itertools import chain, takewhile
from sys import intern

import orjson
from msgspec import Struct

from foreshock.records import Finding
from foreshock.timestamps import to_millis
from foreshock_worker.kinds import keys_of, types_of

# What Python spends on holding an entry, beyond the record itself.
OVERHEAD_BYTES = 700
NAME_BYTES = 80
# A page that has missed more departures than this is sent everything again.
MOST_DEPARTURES = 20_000
MOST_LEFT_OUT = 50_000


class Entry(Struct, gc=False):
    """A record as JSON, with what is needed to find it."""

    id: str
    body: bytes
    state: str
    keys: tuple[str, ...]
    types: tuple[str, ...]
    # Entries are listed in this order. It changes only when a record closes.
    rank: str
    # The board's count of changes when this one came.
    serial: int
    # What the scorecard was told along with the record, and must be told again to take it back.
    watched_ms: float

    @property
    def is_open(self) -> bool:
        return self.state in ("live", "open")

    @property
    def nbytes(self) -> int:
        return len(self.body) + OVERHEAD_BYTES + NAME_BYTES * (len(self.keys) + len(self.types))

    def record(self) -> Finding:
        record: Finding = orjson.loads(self.body)
        return record


def entry_of(record: Finding, serial: int, watched_ms: float) -> Entry:
    state = record.get("state") or ("retired" if record["change"] == "retired" else "live")
    # orjson leaves spare room in what it returns, several times the size of a small record.
    body = bytes(memoryview(orjson.dumps(record)))
    keys, types = tuple(set(keys_of(record))), tuple(set(types_of(record)))
    rank = _rank(record) + record["id"]
    return Entry(record["id"], body, intern(state), keys, types, rank, serial, watched_ms)


def _rank(record: Finding) -> str:
    match record["kind"]:
        case "warning" if record["state"] == "open":
            return f"0{record['until']}"
        case "warning":
            return f"1{_newest_first(record['at'])}"
        case "incident":
            return _newest_first(record["root"]["time"])
        case _:
            return "0" if record["key"] is None else "1"


def _newest_first(time: str) -> str:
    return f"{10**15 - to_millis(time):016}"


class Shelf:
    """When it is full, the closed records go first, and then the open ones longest unchanged."""

    def __init__(self, most_bytes: int) -> None:
        self._room = most_bytes
        self._open: OrderedDict[str, Entry] = OrderedDict()
        self._closed: OrderedDict[str, Entry] = OrderedDict()
        # The serial of the change at which each id ceased to be open.
        self._departures: OrderedDict[str, int] = OrderedDict()
        self.forgotten_serial = 0
        # Open records for which there was no room, and of which nothing has been heard since.
        self._left_out: set[str] = set()
        self._has_lost_count = False

    @property
    def is_overfull(self) -> bool:
        return bool(self._left_out) or self._has_lost_count

    def get(self, id: str) -> Entry | None:
        return self._open.get(id) or self._closed.get(id)

    def put(self, entry: Entry) -> list[Entry]:
        """Give the entries that it replaces, and the open ones that had to make room for it."""
        displaced = [old] if (old := self.remove(entry.id, entry.serial)) else []
        if entry.is_open:
            self._departures.pop(entry.id, None)
        (self._open if entry.is_open else self._closed)[entry.id] = entry
        self._room -= entry.nbytes
        while self._room < 0:
            oldest = next(iter((self._closed or self._open).values()))
            self.remove(oldest.id, entry.serial)
            if oldest.is_open:
                self._note_left_out(oldest.id)
                displaced.append(oldest)
        return displaced

    def remove(self, id: str, serial: int) -> Entry | None:
        self._left_out.discard(id)
        entry = self._open.pop(id, None) or self._closed.pop(id, None)
        if entry is None:
            return None
        self._room += entry.nbytes
        if entry.is_open:
            self._departures[id] = serial
            if len(self._departures) > MOST_DEPARTURES:
                _, self.forgotten_serial = self._departures.popitem(last=False)
        return entry

    def changed_since(self, serial: int) -> list[Entry]:
        return list(takewhile(lambda entry: entry.serial > serial, reversed(self._open.values())))

    def departed_since(self, serial: int) -> list[str]:
        later = takewhile(lambda item: item[1] > serial, reversed(self._departures.items()))
        return [id for id, _ in later]

    def first(self, most: int, is_wanted: Callable[[Entry], bool], after: str) -> list[Entry]:
        """The first wanted entries whose rank comes `after` that one."""
        later = (entry for entry in self if entry.rank > after and is_wanted(entry))
        return heapq.nsmallest(most, later, key=lambda entry: entry.rank)

    def _note_left_out(self, id: str) -> None:
        if len(self._left_out) < MOST_LEFT_OUT:
            self._left_out.add(id)
        else:
            self._has_lost_count = True

    def __iter__(self) -> Iterator[Entry]:
        return chain(self._open.values(), self._closed.values())
