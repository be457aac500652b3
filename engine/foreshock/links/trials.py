# cython: infer_types=True, cdivision=True
"""Counts how often an effect falls in a window of lags: after trials, and after other moments."""

from bisect import bisect_right

from foreshock.history.observed import extent
from foreshock.links.bag import Bag
from foreshock.links.evidence import binomial, contrast
from foreshock.links.lines import Cause, Lines, Together
from foreshock.links.series import Series, seek
from foreshock.links.tally import Tally
from foreshock.links.thresholds import CLUSTERING
from foreshock.values import DAY_MS
from foreshock.vectors import Longs

# The windows of `Controls`: the link's own, and then those that it is moved to.
OWN = 0
NEARER = 1
MIRROR = 2
SCHEDULES = 3
KINDS = 8
# Limits on work: how many periods a window is moved each way, and how many widths nearer.
PERIODS = 4
WIDTHS = 7


class Windowed(Tally):
    """About the lags from `first_ms` to `last_ms`, both included."""

    def __init__(self, cause: Cause, effect: int, first_ms: int, last_ms: int) -> None:
        Tally.__init__(self, cause, effect)
        self.cause, self.effect = cause, effect
        self.first_ms, self.last_ms = first_ms, last_ms
        self.trials = 0
        # The sum over trials of the time for which a window would hold the effect, on their key.
        self.covered = 0

    def add(self, lines: Lines, sign: int) -> None:
        cause, effect = lines.cause(self.cause), lines.of(self.effect)
        cause, effect = cause.while_known(effect), effect.while_known(cause)
        if cause.starts.size:
            trials = self._count(cause, effect, sign)
            covered = effect.covered(self.last_ms - self.first_ms + 1) / effect.known_share
            self.trials += sign * trials
            self.covered += sign * int(trials * covered)

    def chance(self, length_ms: float) -> float:
        """Of a hit in such a window after any moment."""
        return min(1.0, float(self.covered) / max(1, self.trials) / length_ms)

    def _count(self, cause: Series, effect: Series, sign: int) -> int:
        """Gives the number of trials."""
        raise NotImplementedError


class Hits(Windowed):
    """A link's figures. No event of the effect is the hit of two trials."""

    def __init__(self, cause: Cause, effect: int, first_ms: int, last_ms: int) -> None:
        Windowed.__init__(self, cause, effect, first_ms, last_ms)
        self.keys = 0
        self.lags, self.times, self.misses = Bag(), Bag(), Bag()

    def nbytes(self) -> int:
        return int(Tally.nbytes(self) + 16 * self.trials)

    def ended(self, now_ms: int) -> int:
        """The trials, less those that may yet be hits."""
        misses = self.misses.values()
        return int(self.trials - len(misses) + bisect_right(misses, now_ms - self.last_ms))

    def _count(self, cause: Series, effect: Series, sign: int) -> int:
        lags, times, misses, place = [], [], [], 0
        for i in range(cause.starts.size):
            time = cause.starts.at[i]
            place = seek(effect.times, time + self.first_ms, place)
            if place < effect.times.size and effect.times.at[place] <= time + self.last_ms:
                lags.append(effect.times.at[place] - time)
                times.append(effect.times.at[place])
                place += 1
            else:
                misses.append(time)
        if lags:
            self.keys += sign
            self.lags.change(lags, sign)
            self.times.change(times, sign)
        self.misses.change(misses, sign)
        return cause.starts.size


class Controls(Windowed):
    """Sets the hits against those of the same window when it is moved.

    Only trials whose windows do not overlap are used, so that a burst is one piece of evidence.
    """

    def __init__(self, cause: Cause, effect: int, first_ms: int, last_ms: int) -> None:
        Windowed.__init__(self, cause, effect, first_ms, last_ms)
        self.hits, self.tries = Longs(KINDS), Longs(KINDS)

    def over_rates(self, length_ms: float) -> float:
        return binomial(self.hits.at[OWN], self.trials, self.chance(length_ms))

    def over_schedules(self, length_ms: float) -> float:
        """The least evidence against the same window some days, weeks or periods away.

        Types on one schedule, or with busy hours, meet there just as often. Where there is no such
        thing, this is the evidence against the rates.
        """
        least, chance = self.over_rates(length_ms), self.chance(length_ms)
        for kind in range(SCHEDULES, KINDS):
            tries = self.tries.at[kind]
            # One hit is no sign of a schedule, and a few tries are no measure of one.
            if tries >= self.trials and self.hits.at[kind] > max(1.0, tries * chance):
                least = min(least, self._over(kind))
        return least

    def over_nearer(self) -> float:
        """The lags of types that only fire together thin out, so nearer windows have no fewer."""
        return self._over(NEARER)

    def over_mirror(self) -> float:
        return self._over(MIRROR)

    def _over(self, kind: int) -> float:
        return contrast(self.hits.at[OWN], self.trials, self.hits.at[kind], self.tries.at[kind])

    def _count(self, cause: Series, effect: Series, sign: int) -> int:
        trials, width = Longs(), self.last_ms - self.first_ms + 1
        for i in range(cause.starts.size):
            if i == 0 or cause.starts.at[i] - trials.at[trials.size - 1] >= width:
                trials.append(cause.starts.at[i])
        self._try(OWN, trials, 0, trials.size, effect.times, 0, sign)
        if self.first_ms > 0:
            mirrored = -self.first_ms - self.last_ms
            self._try(MIRROR, trials, 0, trials.size, effect.times, mirrored, sign)
            for step in range(1, min(WIDTHS, (self.first_ms - 1) // width) + 1):
                self._try(NEARER, trials, 0, trials.size, effect.times, -step * width, sign)
        if effect.times.size:
            self._try_schedules(trials, cause, effect, sign)
        return trials.size

    def _try_schedules(self, trials: Longs, cause: Series, effect: Series, sign: int) -> None:
        """A moved window counts only while the two types are about."""
        ends = extent(cause.times, cause.times.size) + extent(effect.times, effect.times.size)
        since, until, width = min(ends), max(ends), self.last_ms - self.first_ms + 1
        # A window about the trial itself has no test of order to guard it against busy spells.
        beside = 2 * width if self.first_ms <= 0 else 0
        one, other, kind = cause.period_ms(), effect.period_ms(), SCHEDULES
        # An alarm that repeats itself only while a fault lasts is no clock, unless both do so.
        ticking = max(one * cause.starts.size, other * effect.starts.size)
        if not (one and other) and CLUSTERING * ticking < until - since:
            one = other = 0
        for period in (one or other, other or one, DAY_MS, 7 * DAY_MS, beside):
            # A period that is measured is a little out, and more so with each step.
            steps = PERIODS // 2 if kind < SCHEDULES + 2 else PERIODS
            if period == 0:
                # In a pool, this key's hits must not be set against another key's schedule.
                self.tries.at[kind] += sign * 2 * steps * trials.size
            for step in range(-steps, steps + 1):
                shift = step * period
                if abs(shift) >= width:
                    low = trials.search(since - shift - self.last_ms, 0, trials.size)
                    high = trials.search(until - shift - self.first_ms + 1, low, trials.size)
                    self._try(kind, trials, low, high, effect.times, shift, sign)
            kind += 1

    def _try(
        self, kind: int, trials: Longs, low: int, high: int, times: Longs, shift: int, sign: int
    ) -> None:
        place, hits = 0, 0
        for i in range(low, high):
            place = seek(times, trials.at[i] + shift + self.first_ms, place)
            hits += place < times.size and times.at[place] <= trials.at[i] + shift + self.last_ms
        self.hits.at[kind] += sign * hits
        self.tries.at[kind] += sign * (high - low)


class Gatherings(Tally):
    """The times that some types all came together."""

    def __init__(self, together: Together) -> None:
        Tally.__init__(self, together)
        self.together = together
        self.keys = 0
        self.spreads = Bag()

    def add(self, lines: Lines, sign: int) -> None:
        spreads = Longs()
        lines.gather(self.together, Longs(), spreads)
        if spreads.size:
            self.keys += sign
            self.spreads.change(spreads.tolist(), sign)
