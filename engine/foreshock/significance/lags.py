"""Lists the lags between one cause and the runs of one effect, with their controls.

There are two views of a cause. By its *starts*, each of its runs within reach counts, so a long
lag shows even when the cause is frequent. By its *latest* event, only the nearest one counts, so
an effect shows that any flap of a long run may bring.

A lag is on one of three sides: AHEAD, where the cause came first; MIRROR, where it came second;
and REWOUND, which is AHEAD in the history played backwards. Lags are listed in order of effect.
Where the cause is dense, the effects are sampled to keep within an allowance.
"""

import cython

from foreshock.block import Block
from foreshock.significance.clocks import Clocks
from foreshock.significance.timeline import Timeline

if not cython.compiled:  # else the .pxd brings them in
    from foreshock.significance.clocks import FREE, LOCKED, SCHEDULED
    from foreshock.significance.timeline import bin_of, bin_start, seek

AHEAD = 0
MIRROR = 1
REWOUND = 2

LAGS_PER_RUN = 6
LAGS_PER_PAIR = 16_384
# The most runs of a cause that count on each side of one effect.
NEAREST = 256


class Lags:
    def __init__(self, timeline: Timeline) -> None:
        self.timeline = timeline
        self.clocks = Clocks(timeline.pause)
        self.relations: dict[int, int] = {}  # by key: what the hits alone have shown
        self.hit_times = Block(1024)
        self.bins = bin_of(timeline.reach) + 1
        self.size = 0
        self.lag = Block(1024)
        self.run = Block(512)  # the effect's
        self.side = Block(512)
        # By bin: how many lags would be AHEAD if the effect came at its key's own rate.
        self.chance = Block(8 * self.bins)
        self.covering = Block(8 * self.bins)  # chance per tick, owed to all earlier bins
        self.ties = 0
        self.clocked = 0  # runs of the effect that were left out as ticks of a clock
        self.cause = self.effect = self.allowance = 0
        self.latest = self.wary = False

    def collect(self, cause: int, effect: int, latest: bool, wary: bool) -> None:
        """If `wary`, keys on which both types run on clocks are left out."""
        line = self.timeline
        self.wary = wary
        self.cause, self.effect, self.latest = cause, effect, latest
        self.allowance = LAGS_PER_RUN + LAGS_PER_PAIR // max(line.runs(effect), 1)
        self.size = self.ties = self.clocked = 0
        for index in range(self.bins):
            self.chance.floats[index] = self.covering.floats[index] = 0
        source, sources = line.base.ints[cause], line.run_stop.ints[cause]
        run, runs = line.base.ints[effect], line.run_stop.ints[effect]
        while source < sources and run < runs:
            key = max(line.run_key.ints[source], line.run_key.ints[run])
            start, stop = line.key_start.longs[key], line.key_start.longs[key + 1]
            source = seek(line.run_start, source, sources, start)
            run = seek(line.run_start, run, runs, start)
            source_stop = seek(line.run_start, source, sources, stop)
            run_stop = seek(line.run_start, run, runs, stop)
            if source < source_stop and run < run_stop:
                self._on_key(source, source_stop, run, run_stop)
            source, run = source_stop, run_stop
        rate = 0.0
        for index in range(self.bins - 1, 0, -1):
            self.chance.floats[index] += rate * (bin_start(index + 1) - bin_start(index))
            rate += self.covering.floats[index]

    def find_clockwork(self, shortest: int, longest: int) -> bool:
        """Note the keys whose hits in a window tick like clocks. Whether there were new ones.

        This catches clocks that other events of the same types disguise.
        """
        line, known = self.timeline, len(self.relations)
        self.hit_times.reserve(16 * self.size)
        times, i = self.hit_times.longs, 0  # the causes' from 0, the effects' from `size`
        while i < self.size:
            key, hits, previous = line.run_key.ints[self.run.ints[i]], 0, -1
            while i < self.size and line.run_key.ints[self.run.ints[i]] == key:
                run, lag = self.run.ints[i], self.lag.longs[i]
                if self.side.ints[i] == AHEAD and shortest <= lag <= longest and run != previous:
                    times[hits] = line.run_start.longs[run] - lag
                    times[self.size + hits] = line.run_start.longs[run]
                    hits, previous = hits + 1, run
                i += 1
            relation = self.clocks.relation(self.hit_times, 0, hits, self.size, self.size + hits)
            if relation == SCHEDULED and (
                self._heartbeat(self.cause, key) or self._heartbeat(self.effect, key)
            ):
                relation = LOCKED
            if relation == LOCKED or (relation == SCHEDULED and line.keys > 1):
                self.relations[key] = relation
        return len(self.relations) > known

    def _heartbeat(self, kind: int, key: int) -> bool:
        line = self.timeline
        runs = line.run_stop.ints[kind]
        first = seek(line.run_start, line.base.ints[kind], runs, line.key_start.longs[key])
        stop = seek(line.run_start, first, runs, line.key_start.longs[key + 1])
        return self.clocks.outpaces(line.run_start, first, stop)

    def _on_key(self, source: int, source_stop: int, run: int, run_stop: int) -> None:
        line = self.timeline
        relation = self.relations.get(line.run_key.ints[run], FREE) if self.relations else FREE
        if relation == FREE and self.wary:
            relation = self.clocks.relation(line.run_start, source, source_stop, run, run_stop)
        kept = run_stop - run
        if relation == LOCKED:
            kept = 0
        elif relation == SCHEDULED and line.keys > 1:
            kept = 1  # among many keys, some clocks are in step by chance
        self.clocked += run_stop - run - kept
        rate = line.run_rate.floats[run] / (run_stop - run)  # for each effect that is taken
        if self.latest:
            self._by_latest(source, source_stop, run, run + kept, rate)
        else:
            taken = self._by_starts(source, source_stop, run, run + kept)
            self._expose(line.reach, rate * taken * (source_stop - source))

    def _by_starts(self, first: int, stop: int, first_run: int, run_stop: int) -> int:
        starts, ends = self.timeline.run_start, self.timeline.run_end
        credit, taken, source, ended = 0, 0, first, first
        for run in range(first_run, run_stop):
            credit += self.allowance
            if credit <= 0:
                continue
            taken += 1
            credit += self.size
            time = starts.longs[run]
            source = seek(starts, source, stop, time)
            self._list(starts, source - 1, max(first, source - NEAREST) - 1, time, run, AHEAD)
            later = source + (source < stop and starts.longs[source] == time)
            self.ties += later - source
            self._list(starts, later, min(stop, later + NEAREST), time, run, MIRROR)
            ended = seek(ends, ended, stop, ends.longs[run] + 1)
            later = ended
            if ended < stop and starts.longs[ended] < ends.longs[run]:
                self._add(self._rewound_within(ended, ends.longs[run]), run, REWOUND)
                later += 1
            self._list(ends, later, min(stop, ended + NEAREST), ends.longs[run], run, REWOUND)
            credit -= self.size
        return taken

    def _rewound_within(self, source: int, time: int) -> int:
        """The lag of a time within a run of the cause, were the run's events in reverse order.

        The run keeps its times, so a storm that fades looks the same in both directions.
        """
        line = self.timeline
        times, stop = line.event_time, line.event_stop.ints[self.cause]
        first = seek(times, line.base.ints[self.cause], stop, line.run_start.longs[source])
        after = seek(times, first, stop, time + 1)
        twin = first + seek(times, after, stop, line.run_end.longs[source]) - after
        gap = times.longs[twin + 1] - times.longs[twin]
        past, whole = times.longs[after] - time, times.longs[after] - times.longs[after - 1]
        return times.longs[twin] - times.longs[first] + max(1, gap * past // whole)

    def _by_latest(
        self, source: int, source_stop: int, first_run: int, run_stop: int, rate: float
    ) -> None:
        line = self.timeline
        times, events = line.event_time, line.event_stop.ints[self.cause]
        first = seek(times, line.base.ints[self.cause], events, line.run_start.longs[source])
        stop = seek(times, first, events, line.run_end.longs[source_stop - 1] + 1)
        event = first
        for run in range(first_run, run_stop):
            time = line.run_start.longs[run]
            event = seek(times, event, stop, time)
            self._list(times, event - 1, max(first, event - 1) - 1, time, run, AHEAD)
            later = event + (event < stop and times.longs[event] == time)
            self.ties += later - event
            self._list(times, later, min(stop, later + 1), time, run, MIRROR)
            later = seek(times, later, stop, line.run_end.longs[run] + 1)
            self._list(times, later, min(stop, later + 1), line.run_end.longs[run], run, REWOUND)
        for event in range(first, stop):
            gap = times.longs[event + 1] - times.longs[event] if event + 1 < stop else line.reach
            self._expose(min(gap, line.reach), rate * (run_stop - first_run))

    def _list(self, times: Block, place: int, stop: int, time: int, run: int, side: int) -> None:
        """List the lags from `time` to `times[place]` and on, outwards, while in reach."""
        step = -1 if side == AHEAD else 1
        while place != stop:
            lag = step * (times.longs[place] - time)
            if lag > self.timeline.reach:
                return
            self._add(lag, run, side)
            place += step

    def _add(self, lag: int, run: int, side: int) -> None:
        if lag > self.timeline.reach:
            return
        if 8 * self.size + 8 > self.lag.capacity:
            self.lag.reserve(16 * self.size)
            self.run.reserve(8 * self.size)
            self.side.reserve(8 * self.size)
        self.lag.longs[self.size] = lag
        self.run.ints[self.size] = run
        self.side.ints[self.size] = side
        self.size += 1

    def _expose(self, longest: int, rate: float) -> None:
        """Add `rate` to the chance of each lag from 1 to `longest`."""
        index = bin_of(longest)
        self.covering.floats[index] += rate
        self.chance.floats[index] += rate * (longest + 1 - bin_start(index))
