"""How often a type comes near the trials, beside how often it would come there anyway.

Chance is the highest of four figures: the type's own rate on the trials' keys, and the share of
hits when every trial is moved back by a day, by a week, or to where its own type's rhythm would
have put an earlier one. A move keeps busy hours, schedules and bursts, and breaks only a real tie.
"""

import cython

from foreshock.onsets.lags import Lags, bin_of, divergence, edge_of
from foreshock.onsets.trials import Trials
from foreshock.values import DAY_MS

if cython.compiled:
    from cython.cimports.libc.math import expm1  # type: ignore
else:
    from math import expm1

# A lag for a trial that tells nothing, and one for a trial that has met no onset.
VOID, NONE = -1, 1 << 60
BY_RHYTHM = 0
MOVES_MS = (BY_RHYTHM, DAY_MS, 7 * DAY_MS)
# A window takes in a further lag, up to this many bins away, if chance makes it this rare.
STRETCH_BINS, STRETCH_LIFT = 8, 10


class Contrast:
    """For one side of the trials: `ahead` of them for warnings, or behind them for incidents."""

    def __init__(self, trials: Trials, ahead: bool, quiet_ms: int, lead_ms: int) -> None:
        self.trials = trials
        self.ahead = ahead
        self.quiet_ms = quiet_ms
        self.lead_ms = lead_ms
        self.bins = bin_of(lead_ms) + 1
        self.lags = Lags(self.bins)
        self.moved = [Lags(self.bins) for _ in MOVES_MS]
        self.is_moved = False
        self.now = 0
        # Onsets a millisecond, on average over the trials' places.
        self.rate = 0.0
        # The window that stands out most, in bins.
        self.first = self.last = 0

    def count(self, now: int) -> int:
        """Take the lags to the type in hand. Gives how many of its onsets the trials have met."""
        trials, lags, partner = self.trials, self.lags, NONE
        self.now, self.is_moved = now, False
        lags.clear()
        for trial in range(trials.size):
            time = trials.times.at[trial]
            lag = self.lag(trial, time)
            if 0 <= lag <= self.lead_ms:
                met = time + lag if self.ahead else time - lag
                nearest = trials.previous.at[trial] < met <= trials.following.at[trial]
                lags.add(lag, nearest and met != partner)
                partner = met
            elif lag != VOID:
                lags.add_miss(self.view(trial, time), self.lead_ms)
        lags.close()
        return lags.distinct_hits(0, self.bins - 1)

    def stands_out(self, least_hits: int, bar: float) -> bool:
        """Find the window with the most evidence. The moves cost most, so they come second."""
        self._measure_rate()
        if self._choose(least_hits) < bar:
            return False
        for move in range(len(MOVES_MS)):
            self._count_moved(self.moved[move], MOVES_MS[move])
        self.is_moved = True
        if self._choose(least_hits) < bar:
            return False
        self._stretch()
        return True

    def lag(self, trial: int, time: int) -> int:
        """To the nearest onset. Nothing can be warned of while it is active, so that is void."""
        runs = self.trials.found[trial]
        if runs is None:
            return NONE
        if not runs.knows(time):
            return VOID
        run = runs.after(time)
        if self.ahead:
            if runs.covers(run - 1, time, self.quiet_ms):
                return VOID
            return runs.start(run) - time if run < runs.size else NONE
        own = self.trials.own_marks.at[trial]
        while own >= 0 and run > 0 and runs.mark(run - 1) == own:
            run -= 1
        return time - runs.start(run - 1) if run else NONE

    def view(self, trial: int, time: int) -> int:
        """How far from a trial its place's onsets are known."""
        if self.ahead:
            place = self.trials.places[trial]
            return max(0, max(self.now, place.newest) - time)
        runs = self.trials.found[trial]
        return time - runs.start(0) if runs is not None and runs.trimmed else NONE

    def chance(self, first: int, last: int) -> float:
        width = min(edge_of(last + 1), self.lead_ms) - edge_of(first)
        chance = -float(expm1(-self.rate * max(width, 1)))
        if self.is_moved:
            for lags in self.moved:
                chance = max(chance, lags.share(first, last))
        return chance

    def evidence(self, first: int, last: int, least_hits: int) -> float:
        """A log likelihood ratio, in which the hits that share an onset count as one."""
        lags = self.lags
        distinct, share = lags.distinct_hits(first, last), lags.share(first, last)
        if distinct < least_hits or share <= (chance := self.chance(first, last)):
            return 0.0
        return distinct / share * divergence(share, chance)

    def bounds(self) -> tuple[int, int]:
        """The window in milliseconds, with room for lags a little outside those seen so far."""
        lags, first = self.lags, self.first
        while not lags.hits(first, first):
            first += 1
        least, most = lags.least.at[first], lags.most.at[self.last]
        room = 2 * (most - least) // lags.hits(first, self.last)
        return (
            max(0, least - max(room, least // 12)),
            min(self.lead_ms, most + max(room, most // 12)),
        )

    def _choose(self, least_hits: int) -> float:
        """The window's end first, and then its start. A warning's window starts at once."""
        best, self.first = 0.0, 0
        for last in range(self.bins):
            if self.lags.hits(last, last) and (found := self.evidence(0, last, least_hits)) > best:
                best, self.last = found, last
        if best and not self.ahead:
            for first in range(1, self.last + 1):
                found = self.lags.hits(first, first) and self.evidence(first, self.last, least_hits)
                if found > best:
                    best, self.first = found, first
        return best

    def _stretch(self) -> None:
        """The most evidence lies in the thick of the lags. Their thin ends belong to it too."""
        for bin in range(self.last + 1, self.bins):
            if bin - self.last <= STRETCH_BINS and self._is_unusual(self.last + 1, bin, bin):
                self.last = bin
        for bin in range(self.first - 1, -1, -1):
            if self.first - bin <= STRETCH_BINS and self._is_unusual(bin, self.first - 1, bin):
                self.first = bin

    def _is_unusual(self, first: int, last: int, bin: int) -> bool:
        if not self.lags.hits(bin, bin):
            return False
        return self.lags.share(first, last) > STRETCH_LIFT * self.chance(first, last)

    def _measure_rate(self) -> None:
        """From the first quartile of the trials on, so that it does not hang on a stray time."""
        trials, latest, onsets, total = self.trials, None, 0, 0.0
        since = trials.times.at[trials.size // 4]
        until = max(self.now, trials.times.at[3 * trials.size // 4])
        rate = 0.0
        for runs in trials.found:
            if runs is not None and runs is not latest:
                start = max(since, runs.start(0)) if runs.trimmed else since
                onsets = runs.after(until) - runs.after(start - 1)
                latest, rate = runs, onsets / max(1, until - start)
            total += 0.0 if runs is None else rate
        self.rate = total / trials.size

    def _count_moved(self, lags: Lags, move_ms: int) -> None:
        trials = self.trials
        lags.clear()
        for trial in range(trials.size):
            time = trials.times.at[trial]
            time -= 2 * (time - trials.previous.at[trial]) if move_ms == BY_RHYTHM else move_ms
            lag = self.lag(trial, time) if time >= trials.times.at[0] else VOID
            if 0 <= lag <= self.lead_ms:
                lags.add(lag, True)
            elif lag != VOID:
                lags.add_miss(self.view(trial, time), self.lead_ms)
        lags.close()
