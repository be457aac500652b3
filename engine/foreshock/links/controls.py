# cython: infer_types=True, cdivision=True
"""Sets a window's hits against those of the same window when it is moved."""

from foreshock.history.observed import extent
from foreshock.links.evidence import binomial, contrast
from foreshock.links.lines import Cause
from foreshock.links.series import Series, seek
from foreshock.links.thresholds import CLUSTERING
from foreshock.links.trials import Windowed
from foreshock.values import DAY_MS
from foreshock.vectors import Longs

# Where a window is moved: nowhere, nearer to the trial, before it, and by each of five periods.
OWN = 0
NEARER = 1
MIRROR = 2
SCHEDULES = 3
MOVES = 8
# Shares of a hit are summed in these parts, so that taking a key's back leaves no trace.
PARTS = 1 << 16
# Limits on work: how many periods a window is moved each way, and how many widths nearer.
PERIODS = 4
WIDTHS = 7


class Controls(Windowed):
    """Only trials whose windows do not overlap are used, so a burst is one piece of evidence."""

    def __init__(self, cause: Cause, effect: int, first_ms: int, last_ms: int) -> None:
        Windowed.__init__(self, cause, effect, first_ms, last_ms)
        # For each move: the windows tried, and the hits that each key's trials would have had.
        self.tries, self.hits = Longs(MOVES), Longs(MOVES)

    def over_rates(self, length_ms: float) -> float:
        return binomial(self._share(OWN) * self.trials, self.trials, self.chance(length_ms))

    def over_schedules(self, length_ms: float) -> float:
        """The least evidence against the same window some days, weeks or periods away.

        Types on one schedule, or with busy hours, meet there just as often. Where there is no such
        thing, this is the evidence against the rates.
        """
        least, chance = self.over_rates(length_ms), self.chance(length_ms)
        for move in range(SCHEDULES, MOVES):
            # One hit is no sign of a schedule.
            if self._share(move) > chance and self._share(move) * self.tries.at[move] > 1:
                least = min(least, self._over(move))
        return least

    def over_nearer(self) -> float:
        """The lags of types that only fire together thin out, so nearer windows have no fewer."""
        return self._over(NEARER)

    def over_mirror(self) -> float:
        return self._over(MIRROR)

    def _share(self, move: int) -> float:
        return float(self.hits.at[move]) / PARTS / max(1, self.trials)

    def _over(self, move: int) -> float:
        hits, tries = self._share(OWN) * self.trials, self.tries.at[move]
        return contrast(hits, self.trials, self._share(move) * tries, tries)

    def _count(self, cause: Series, effect: Series, sign: int) -> int:
        trials, width = Longs(), self.last_ms - self.first_ms + 1
        for i in range(cause.starts.size):
            if i == 0 or cause.starts.at[i] - trials.at[trials.size - 1] >= width:
                trials.append(cause.starts.at[i])
        size = trials.size
        self._note(OWN, self._hits(trials, 0, size, effect, 0), size, size, sign)
        if self.first_ms > 0:
            mirrored = self._hits(trials, 0, size, effect, -self.first_ms - self.last_ms)
            self._note(MIRROR, mirrored, size, size, sign)
            nearer, steps = 0, min(WIDTHS, (self.first_ms - 1) // width)
            for step in range(1, steps + 1):
                nearer += self._hits(trials, 0, size, effect, -step * width)
            self._note(NEARER, nearer, steps * size, size, sign)
        self._try_schedules(trials, cause, effect, sign)
        return size

    def _try_schedules(self, trials: Longs, cause: Series, effect: Series, sign: int) -> None:
        """A moved window counts only while the two types are about."""
        since, until = _range_of(cause, effect)
        width, move = self.last_ms - self.first_ms + 1, SCHEDULES
        # A window about the trial itself has no test of order to guard it against busy spells.
        beside = 2 * width if self.first_ms <= 0 else 0
        for period in (*_periods(cause, effect, until - since), DAY_MS, 7 * DAY_MS, beside):
            # A period that is measured is a little out, and more so with each step.
            steps = PERIODS // 2 if move < SCHEDULES + 2 else PERIODS
            hits = tries = 0
            for step in range(-steps, steps + 1):
                shift = step * period
                if abs(shift) >= width:
                    low = trials.search(since - shift - self.last_ms, 0, trials.size)
                    high = trials.search(until - shift - self.first_ms + 1, low, trials.size)
                    hits += self._hits(trials, low, high, effect, shift)
                    tries += high - low
            if tries < trials.size:
                # So few are no measure of a schedule, and the key is taken to have none.
                hits, tries = 0, trials.size
            self._note(move, hits, tries, trials.size, sign)
            move += 1

    def _hits(self, trials: Longs, low: int, high: int, effect: Series, shift: int) -> int:
        times, place, hits = effect.times, 0, 0
        for i in range(low, high if times.size else low):
            place = seek(times, trials.at[i] + shift + self.first_ms, place)
            hits += place < times.size and times.at[place] <= trials.at[i] + shift + self.last_ms
        return hits

    def _note(self, move: int, hits: int, tries: int, trials: int, sign: int) -> None:
        if tries:
            self.tries.at[move] += sign * tries
            self.hits.at[move] += sign * int(float(hits) * trials / tries * PARTS)


def _range_of(cause: Series, effect: Series) -> tuple[int, int]:
    ends = [end for it in (cause.times, effect.times) if len(it) for end in extent(it, len(it))]
    return min(ends), max(ends)


def _periods(cause: Series, effect: Series, length_ms: int) -> tuple[int, int]:
    """An alarm that repeats itself only while a fault lasts is no clock, unless both do so."""
    if not effect.times.size:
        return 0, 0
    one, other = cause.period_ms(), effect.period_ms()
    ticking = max(one * cause.starts.size, other * effect.starts.size)
    if (one and other) or CLUSTERING * ticking >= length_ms:
        return one or other, other or one
    return 0, 0
