"""The counts that a subject's links rest on, kept up to date as its keys change.

Every count is a sum over keys, and depends on the events of a few types. When a key changes, its
part is taken back and added again, for the types that changed. So a review costs what has changed,
and its counts are exactly those that a fresh start would give.
"""

from collections.abc import Callable, Iterable
from math import ceil, log
from typing import Any, TypeVar

from foreshock.history.key import Key
from foreshock.history.observed import extent, landmarks
from foreshock.links.bag import Bag
from foreshock.links.census import Census
from foreshock.links.lags import Lags
from foreshock.links.lines import Lines, rounded
from foreshock.links.meetings import Reader
from foreshock.links.members import EMPTY, Members
from foreshock.links.screen import Pair, Screen, count_pairs, depth_of, pairs_among
from foreshock.links.tally import Tally
from foreshock.links.thresholds import CHANCE, KEEP
from foreshock.settings import Settings
from foreshock.topology import Topology
from foreshock.values import HOUR_MS
from foreshock.vectors import Longs

T = TypeVar("T", bound=Tally)

# Limit on memory: a pool with more pairs of types keeps no histograms, and counts them in batches.
MOST_PAIRS = 50_000
PAIR_BYTES = 800
# Runs are judged against an hour at least, and in a pool against up to so many hours of its range.
MOST_HOURS = 32


class Ledger:
    """Call `open` before a review, and `close` after it."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.fewest = ceil(KEEP * settings.min_support)
        self.census = Census(settings.resolution_ms)
        self.screen = Screen(0, {})
        self.members: Iterable[Lines] = ()
        # The subject's latest time, and the length of its history, without stray times.
        self.now_ms, self.length_ms = 0, 1
        # The evidence that two types need in order to meet.
        self.chance_bar = 0.0
        self._tallies: dict[tuple[Any, ...], Tally] = {}
        self._unused: dict[tuple[Any, ...], Tally] = {}

    def ask(self, make: Callable[..., T], *arguments: Any) -> T:
        """The tally `make(*arguments)`, over all the keys. It is kept while reviews ask for it."""
        name = (make, *arguments)
        tally = self._tallies.get(name) or self._unused.pop(name, None)
        if tally is None:
            tally = make(*arguments)
            for lines in self.members:
                if not tally.types.isdisjoint(lines.series):
                    tally.add(lines, 1)
        self._tallies[name] = tally
        return tally  # type: ignore[return-value]

    def close(self) -> None:
        """Keep what this review asked for."""
        self._unused, self._tallies, self.members = self._tallies, {}, ()

    @property
    def nbytes(self) -> int:
        """Roughly."""
        tallies = sum(tally.nbytes() for tally in self._unused.values())
        return tallies + PAIR_BYTES * len(self.screen.meetings)

    def _set_range(self, first: int, last: int) -> None:
        self.now_ms, self.length_ms = last, last - first + self.settings.resolution_ms

    def _prepare(self, lags: Lags, afresh: bool) -> tuple[Reader, set[int]]:
        """Bring the screen's terms up to date. Gives the types whose pairs must be read again."""
        grains, before = self.census.grains(self.fewest), self.screen.grains
        bar = CHANCE + round(2 * log(max(2, len(grains))))
        if afresh or (bar, rounded(self.length_ms)) != (self.chance_bar, self.screen.length_ms):
            self.chance_bar, self.screen, before = bar, Screen(rounded(self.length_ms), {}), {}
        self.screen.set_grains(grains)
        stale = {type_id for type_id, grain in grains.items() if before.get(type_id) != grain}
        return Reader(lags, KEEP * bar, self.fewest, self.settings.reach_ms), stale


class KeyLedger(Ledger):
    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self.lines = EMPTY

    @property
    def nbytes(self) -> int:
        series = self.lines.series.values()
        return super().nbytes + sum(200 + 10 * (it.times.size + it.starts.size) for it in series)

    def open(self, key: Key, lags: Lags) -> None:
        old, self.lines = self.lines, Lines(key.counted, key.thinned, HOUR_MS)
        self.members = (self.lines,)
        self.census.add(old, -1)
        self.census.add(self.lines, 1)
        self._set_range(self.lines.first, self.lines.last)
        reader, changed = self._prepare(lags, depth_of(old) != depth_of(self.lines))
        if old is not EMPTY:
            changed |= self.lines.changes_from(old)
            kept = self._unused.items()
            self._unused = {name: tally for name, tally in kept if tally.types.isdisjoint(changed)}
        self.screen.read_key(reader, self.lines, pairs_among(self.screen.grains, changed))


class PoolLedger(Ledger):
    def __init__(self, settings: Settings, keys: dict[str, Key], topology: Topology | None) -> None:
        super().__init__(settings)
        self.keys = keys
        self.topology = topology
        self.landmarks = Bag()
        for key in keys.values():
            self.landmarks.change(landmarks(key.counted), 1)
        self.shortest_ms = 0
        self.packed: dict[Pair, Longs] | None = {}
        # What each key that has changed since the last review was then.
        self.old: dict[str, tuple[Lines, list[int]]] = {}

    @property
    def nbytes(self) -> int:
        return super().nbytes + 8 * len(self.landmarks) + PAIR_BYTES * len(self.packed or ())

    def before_edit(self, key: Key) -> None:
        names = (key.key, *(self.topology.neighbours(key.key) if self.topology else ()))
        members = Members(self.keys, self.topology, self.shortest_ms)
        for name in names:
            if name not in self.old and name in self.keys:
                self.old[name] = members.lines(name), landmarks(self.keys[name].counted)

    def open(self, lags: Lags) -> None:
        for name, (_, times) in self.old.items():
            self.landmarks.change(times, -1)
            self.landmarks.change(
                landmarks(self.keys[name].counted) if name in self.keys else (), 1
            )
        self._set_range(*extent(self.landmarks.values(), len(self.landmarks)))
        hours = min(MOST_HOURS, 1 << (self.length_ms // (2 * HOUR_MS)).bit_length())
        members = self.members = Members(self.keys, self.topology, hours * HOUR_MS)
        afresh, self.shortest_ms = members.shortest_ms != self.shortest_ms, members.shortest_ms
        edits = ((old, members.lines(name)) for name, (old, _) in self.old.items())
        if afresh:
            self.census, self.packed, self._unused = Census(self.settings.resolution_ms), {}, {}
            edits = ((EMPTY, lines) for lines in members)
        pairs: set[Pair] = set()
        types: set[int] = set()
        for old, new in edits:
            self._replace(lags, old, new, pairs, types)
        self.old = {}
        self._read(*self._prepare(lags, afresh), pairs, types)

    def _replace(
        self, lags: Lags, old: Lines, new: Lines, pairs: set[Pair], types: set[int]
    ) -> None:
        """Swap one key's part in every count, and note the pairs and types that this touches."""
        whole = old is EMPTY or depth_of(old) != depth_of(new)
        changed = {*old.series, *new.series} if whole else new.changes_from(old)
        types |= changed
        tallies = [each for each in self._unused.values() if not each.types.isdisjoint(changed)]
        for lines, sign in ((old, -1), (new, 1)):
            if lines.series:
                self.census.add(lines, sign)
                for tally in tallies:
                    if not tally.types.isdisjoint(lines.series):
                        tally.add(lines, sign)
                self._count_pairs(lags, lines, changed, sign, pairs)

    def _count_pairs(
        self, lags: Lags, lines: Lines, changed: set[int], sign: int, touched: set[Pair]
    ) -> None:
        if self.packed is not None:
            pairs = pairs_among(lines.series, changed)
            if max(len(pairs), len(self.packed)) > MOST_PAIRS:
                self.packed = None
            else:
                count_pairs(lags, lines, pairs, self.packed, sign)
                touched.update(pairs)

    def _read(self, reader: Reader, stale: set[int], pairs: set[Pair], types: set[int]) -> None:
        if self.packed is None:
            self._read_in_batches(reader, sorted((stale | types) & self.screen.grains.keys()))
            return
        if stale:
            pairs.update(pair for pair in self.packed if not stale.isdisjoint(pair))
        self.screen.read_pool(reader, self.packed, pairs)

    def _read_in_batches(self, reader: Reader, types: list[int]) -> None:
        size, left = 1 + MOST_PAIRS // (1 + len(self.screen.grains)), set(self.screen.grains)
        self.screen.forget(set(types))
        for start in range(0, len(types), size):
            batch = set(types[start : start + size])
            packed: dict[Pair, Longs] = {}
            for lines in self.members:
                pairs = pairs_among(left.intersection(lines.series), batch)
                count_pairs(reader.lags, lines, pairs, packed, 1)
            self.screen.read_pool(reader, packed, packed)
            left -= batch
