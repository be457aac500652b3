"""The histories of one key or of a pool, laid end to end and indexed by type.

Keys lie further apart than any lag can reach, so nothing that reads the timeline mixes them.
Time is in ticks: the finest step that the data uses. A *run* is a type's quick repeats; it is the
unit of evidence, so that flapping counts once. A *mark* is a run's start, or a later event of a
long run, so that every event has a mark of its type shortly before it.

A type's events, runs and marks each fill their columns from `base[type]` on, in time order.
"""

from foreshock.block import Block
from foreshock.history.events import History

# Repeats further apart than this are never one run.
QUIET_MS = 300_000
# Nor are repeats one run if they are further apart than the type's mean gap over this.
RUN_DENSITY = 4
# A type flaps if it has more events to a run than this. Random times give 1.3 at most.
FLAPPING = 1.5
OVERLAPPING = 0.2
# Keys are this many ticks apart, and a longer gap within a key is cut to it.
APART = 1 << 36


def meetings(histories: list[History], span_ms: int, enough: int) -> int:
    """How often, up to `enough`, an event comes within the span of one of another type."""
    found = 0
    for history in histories:
        times, types = history.times.at, history.types.at
        for i in range(1, history.size):
            tied = times[i] == times[i - 1] or (i > 1 and times[i - 1] == times[i - 2])
            if times[i] - times[i - 1] <= span_ms and (tied or types[i] != types[i - 1]):
                found += 1
                if found >= enough:
                    return found
    return found


class Timeline:
    def __init__(self, histories: list[History], kinds: int, span_ms: int, step_ms: int) -> None:
        self.kinds = kinds
        self.base = Block(4 * kinds + 4)
        self._survey(histories, step_ms)
        self.reach = min(span_ms // self.tick_ms, self.extent, APART >> 4)
        self.quiet = QUIET_MS // self.tick_ms
        self.pause = min(self.quiet, self.reach)  # what ends an incident
        size = self.base.ints[kinds]

        self.event_stop = Block(4 * kinds)
        self.event_time = Block(8 * size)

        self.run_stop = Block(4 * kinds)
        self.run_start = Block(8 * size)
        self.run_end = Block(8 * size)
        self.run_key = Block(4 * size)
        self.run_rate = Block(8 * size)  # runs of its type on its key, per tick

        self.mark_stop = Block(4 * kinds)
        self.mark_place = Block(4 * size)  # where each mark is in the columns below
        self.marks = 0
        self.mark_time = Block(8 * size)
        self.mark_kind = Block(4 * size)
        self.mark_key = Block(4 * size)
        self.mark_rate = Block(8 * size)  # marks of its type on its key, per tick

        for kind in range(kinds):
            first = self.base.ints[kind]
            self.event_stop.ints[kind] = self.run_stop.ints[kind] = first
            self.mark_stop.ints[kind] = first
        self.keys = 0
        self.now = 0
        self.key_start = Block(8 * len(histories) + 8)
        self.tally = Block(4 * kinds)
        self.run_gap = Block(8 * kinds)
        self.present = Block(4 * kinds)
        for history in histories:
            self._append(history)
        self.key_start.longs[self.keys] = self.now + APART

    def runs(self, kind: int) -> int:
        return self.run_stop.ints[kind] - self.base.ints[kind]

    def events(self, kind: int) -> int:
        return self.event_stop.ints[kind] - self.base.ints[kind]

    def marks_of(self, kind: int) -> int:
        return self.mark_stop.ints[kind] - self.base.ints[kind]

    def flaps(self, kind: int) -> bool:
        return self.events(kind) > FLAPPING * self.runs(kind)

    def overlaps(self, kind: int) -> bool:
        """Whether a type often comes again while its last event is still in reach."""
        times, close = self.event_time.longs, 0
        for i in range(self.base.ints[kind] + 1, self.event_stop.ints[kind]):
            close += times[i] - times[i - 1] <= self.reach
        return close > OVERLAPPING * self.events(kind)

    def _survey(self, histories: list[History], step_ms: int) -> None:
        """Find each type's share of the columns, the tick, and the range of time."""
        base = self.base.ints
        earliest, latest, whole_seconds = APART << 20, -(APART << 20), True
        for history in histories:
            times = history.times.at
            for i in range(history.size):
                base[history.types.at[i] + 1] += 1
                if whole_seconds and (times[i] - times[0]) % 1000:
                    whole_seconds = False
            if history.size:
                earliest, latest = min(earliest, times[0]), max(latest, times[history.size - 1])
        for i in range(self.kinds):
            base[i + 1] += base[i]
        self.tick_ms = max(step_ms, 1000) if whole_seconds else step_ms
        self.extent = max(latest - earliest, 0) // self.tick_ms + 1

    def _append(self, history: History) -> None:
        times, types, tally = history.times.at, history.types.at, self.tally.ints
        present = 0
        for i in range(history.size):
            if tally[types[i]] == 0:
                self.present.ints[present] = types[i]
                present += 1
            tally[types[i]] += 1
        for i in range(present):
            kind = self.present.ints[i]
            self.run_gap.longs[kind] = min(self.quiet, self.extent // (RUN_DENSITY * tally[kind]))
            tally[kind] = 0
        self.now += APART
        self.key_start.longs[self.keys] = self.now
        for i in range(history.size):
            if i:
                gap = times[i] - times[i - 1]
                self.now += min(gap if self.tick_ms == 1 else gap // self.tick_ms, APART)
            self._add(types[i])
        for i in range(present):
            self._set_rates(self.present.ints[i])
        self.keys += 1

    def _add(self, kind: int) -> None:
        event, run = self.event_stop.ints[kind], self.run_stop.ints[kind]
        mark, gap = self.mark_stop.ints[kind], self.run_gap.longs[kind]
        self.event_time.longs[event] = self.now
        self.event_stop.ints[kind] += 1
        if event == self.base.ints[kind] or self.now - self.run_end.longs[run - 1] > gap:
            self.run_start.longs[run] = self.run_end.longs[run] = self.now
            self.run_key.ints[run] = self.keys
            self.run_stop.ints[kind] += 1
        else:
            self.run_end.longs[run - 1] = self.now
            marked = self.mark_time.longs[self.mark_place.ints[mark - 1]]
            if self.now - marked <= min(gap, self.reach):
                return
        self.mark_place.ints[mark] = self.marks
        self.mark_stop.ints[kind] += 1
        self.mark_time.longs[self.marks] = self.now
        self.mark_kind.ints[self.marks] = kind
        self.mark_key.ints[self.marks] = self.keys
        self.marks += 1
        self.tally.ints[kind] += 1

    def _set_rates(self, kind: int) -> None:
        """Give the newest key's runs and marks of a type their rates."""
        stop = self.mark_stop.ints[kind]
        rate = self.tally.ints[kind] / self.extent
        for i in range(stop - self.tally.ints[kind], stop):
            self.mark_rate.floats[self.mark_place.ints[i]] = rate
        self.tally.ints[kind] = 0
        first = stop = self.run_stop.ints[kind]
        while first > self.base.ints[kind] and self.run_key.ints[first - 1] == self.keys:
            first -= 1
        rate = (stop - first) / self.extent
        for i in range(first, stop):
            self.run_rate.floats[i] = rate


def seek(times: Block, low: int, stop: int, time: int) -> int:
    """The first place in `[low, stop)` at or after `time`, or `stop`. Quick when it is near."""
    stride = 1
    while low + stride <= stop and times.longs[low + stride - 1] < time:
        low += stride
        stride *= 2
    high = min(low + stride - 1, stop)
    while low < high:
        middle = (low + high) >> 1
        if times.longs[middle] < time:
            low = middle + 1
        else:
            high = middle
    return low


def bin_of(lag: int) -> int:
    """Lags up to 16 ticks have a bin each; longer ones have eight bins to a doubling."""
    skipped = 0
    while lag >= 4096:
        lag >>= 8
        skipped += 64
    return skipped + _SHORT_BINS.ints[lag]


def bin_start(index: int) -> int:
    """The shortest lag of a bin."""
    if index < 16:
        return index
    leading = 8 + (index & 7)
    return leading << ((index >> 3) - 1)


def _short_bins() -> Block:
    table = Block(4 * 4096)
    for index in range(80):
        for lag in range(bin_start(index), bin_start(index + 1)):
            table.ints[lag] = index
    return table


_SHORT_BINS = _short_bins()
