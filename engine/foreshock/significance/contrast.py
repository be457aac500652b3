"""Weighs the evidence that one type leads to another.

It finds the window of lags where the effect stands out most against two rivals: the key's own rate,
and the reverse order. Bursts, storms and busy hours raise both orders alike, so they fool only the
first. The window is then recounted in stretches of time with one vote each, so that a single
crowded stretch cannot carry it.

If the two types are *isolated*, meeting by more than chance only in the window, a narrow window is
evidence too: types that fire together with no order meet at short lags at least as much as at long.
"""

from itertools import pairwise

import cython

from foreshock.block import Block
from foreshock.significance.lags import Lags
from foreshock.significance.link import Link, Shape
from foreshock.significance.timeline import Timeline

if not cython.compiled:  # else the .pxd brings them in
    from math import log, sqrt

    from foreshock.significance.lags import AHEAD, MIRROR, REWOUND
    from foreshock.significance.timeline import bin_of, bin_start, seek

# A stretch with one vote is this many times the window's longest lag.
STRETCH = 2
# Types that never pause earn an incident for this many pauses' worth of time.
LONGEST_INCIDENT = 48
# The share of the hits that isolated types may add outside the window, and in its mirror.
STRAYS = 0.25
REVERSALS = 0.08
NEARBY = 24  # bins: eight times the lag
# Isolation leans on the rates, and busy hours make them this many times their mean. So it is
# judged against that, and only where hits are many times what chance gives.
BUSY = 3
ENRICHED = 20
# Lags are part of an effect if they are this many times what chance gives.
STANDING_OUT = 8
# Steadiness adds at most this many times the evidence for the order itself: two types may keep
# their distance and still come in either order.
STEADINESS = 1.5
# How often to leave out keys with clocks and look again.
CLOCKWORK_ROUNDS = 8
HITS_PER_CUT = 10
MOST_CUTS = 6


class Contrast:
    def __init__(self, timeline: Timeline) -> None:
        self.timeline = timeline
        self.lags = Lags(timeline)
        self.width = self.lags.bins + 1
        # Running totals: a side's lags, or their chance, in the bins before this one.
        self.totals = Block(12 * self.width)
        self.chances = Block(8 * self.width)
        self.filled = Block(4 * self.width)
        self.votes = Block(36)  # by side: the stretch's lags, stretches won, stretches lost
        self.first = self.stop = 0  # the window, in bins

    def link(self, cause: int, effect: int, latest: bool, wary: bool) -> Link:
        """If `wary`, keys on which both types run on clocks are left out."""
        self._measure(cause, effect, latest, wary)
        first, stop = self.first, self.stop
        shortest, longest = bin_start(first), min(bin_start(stop) - 1, self.timeline.reach)
        hits, chance = self._count(AHEAD, first, stop), self._chance(first, stop)
        share = self._vote(shortest, longest) / max(hits, 1)
        order = min(
            _imbalance(self.votes.ints[3 + MIRROR], self.votes.ints[6 + MIRROR]),
            _imbalance(self.votes.ints[3 + REWOUND], self.votes.ints[6 + REWOUND]),
        )
        isolated = self._isolated(first, stop)
        if isolated:
            order += min(self._steadiness(first, stop, share), STEADINESS * order)
        rate = share * excess(hits, BUSY * chance if isolated else chance)
        return Link(
            cause,
            effect,
            latest,
            shortest,
            longest,
            hits,
            chance,
            self._reverse(first, stop),
            self._incidents(cause, shortest, longest),
            rate,
            order,
            isolated,
            self.lags.clocked,
        )

    def shape(self, link: Link) -> Shape:
        """Part all the lags that stand out, not only the window's, into steps of like density."""
        filled = self._measure(link.cause, link.effect, link.latest, link.clocked > 0)
        self._find_window(filled, min(sqrt(link.hits / max(link.chance, 1e-12)), STANDING_OUT))
        shortest, longest = bin_start(self.first), bin_start(self.stop) - 1
        lags, found = self.lags, []
        for i in range(lags.size):
            if lags.side.ints[i] == AHEAD and shortest <= lags.lag.longs[i] <= longest:
                found.append(lags.lag.longs[i])
        return Shape(link, _steps(sorted(found)), self._chance(self.first, self.stop))

    def _measure(self, cause: int, effect: int, latest: bool, wary: bool) -> int:
        """Find the best window. Returns how many bins are filled."""
        self.lags.relations.clear()
        filled = 0
        for _ in range(CLOCKWORK_ROUNDS):
            self.lags.collect(cause, effect, latest, wary)
            filled = self._total_up()
            self._find_window(filled, 0.0)
            shortest, longest = bin_start(self.first), bin_start(self.stop) - 1
            if not (wary and self.lags.find_clockwork(shortest, longest)):
                break
        return filled

    def _total_up(self) -> int:
        """Fill the running totals, and list the bins with a lag AHEAD. Returns how many have."""
        lags, totals = self.lags, self.totals.ints
        for i in range(3 * self.width):
            totals[i] = 0
        for i in range(lags.size):
            totals[lags.side.ints[i] * self.width + bin_of(lags.lag.longs[i]) + 1] += 1
        filled = 0
        for i in range(1, lags.bins):
            if totals[i + 1]:
                self.filled.ints[filled] = i
                filled += 1
            for side in range(3):
                totals[side * self.width + i + 1] += totals[side * self.width + i]
            self.chances.floats[i + 1] = self.chances.floats[i] + lags.chance.floats[i]
        return filled

    def _find_window(self, filled: int, lift: float) -> None:
        """The window that proves most or, given a `lift`, the one with most hits above that.

        Windows run between filled bins, and the wider they are, the more coarsely they are tried.
        """
        self.first, self.stop = 1, self.lags.bins
        best = 0.0
        for i in range(filled):
            first, j = self.filled.ints[i], i
            while True:
                stop = self.filled.ints[min(j, filled - 1)] + 1
                score = self._surplus(first, stop, lift) if lift else self._score(first, stop, best)
                if score > best:
                    best, self.first, self.stop = score, first, stop
                if j >= filled - 1:
                    break
                j += 1 + (j - i) // 6 if i else 1

    def _score(self, first: int, stop: int, best: float) -> float:
        """Roughly the weaker of a window's two kinds of evidence, if that beats `best`."""
        hits, reverse = self._count(AHEAD, first, stop), self._reverse(first, stop)
        if hits <= reverse:
            return 0.0
        lead = hits - reverse
        score = lead * lead / (hits + reverse) * (0.5 + 0.2 * lead / (hits + reverse))
        if self._isolated(first, stop):
            score += min(self._steadiness(first, stop, 1.0), STEADINESS * score)
        return min(score, excess(hits, self._chance(first, stop))) if score > best else 0.0

    def _surplus(self, first: int, stop: int, lift: float) -> float:
        rival = max(lift * self._chance(first, stop), self._reverse(first, stop))
        return self._count(AHEAD, first, stop) - rival

    def _isolated(self, first: int, stop: int) -> bool:
        hits, chance = self._count(AHEAD, first, stop), self._chance(first, stop)
        if hits <= ENRICHED * chance or not _within(
            self._reverse(first, stop) - REVERSALS * hits, chance
        ):
            return False
        # Over the whole reach, chance meetings could hide those that lie close by.
        bins = self.lags.bins
        return self._quiet(min(stop + NEARBY, bins), hits, chance) and self._quiet(
            bins, hits, chance
        )

    def _quiet(self, stop: int, hits: int, chance: float) -> bool:
        """Whether chance explains the other meetings at lags below a bin, in either order."""
        met = self._count(AHEAD, 1, stop) + self._reverse(1, stop) + self.lags.ties
        return _within(met - hits - STRAYS * hits, 2 * self._chance(1, stop) - chance)

    def _steadiness(self, first: int, stop: int, share: float) -> float:
        """The evidence in lags that avoid all shorter ones. Two hits only place the window."""
        hits = self._count(AHEAD, first, stop) - BUSY * self._chance(first, stop)
        end = bin_start(stop)
        return max(0.0, share * hits - 2) * log((end - 0.5) / (end - bin_start(first)))

    def _vote(self, shortest: int, longest: int) -> int:
        """Let each stretch vote between AHEAD and each control. Returns how many had a hit."""
        lags, votes, starts = self.lags, self.votes.ints, self.timeline.run_start.longs
        for i in range(9):
            votes[i] = 0
        stretch_end = 0
        for i in range(lags.size):
            if shortest <= lags.lag.longs[i] <= longest:
                if starts[lags.run.ints[i]] > stretch_end:
                    self._close_stretch()
                    stretch_end = starts[lags.run.ints[i]] + STRETCH * longest
                votes[lags.side.ints[i]] += 1
        self._close_stretch()
        return votes[3 + AHEAD]

    def _close_stretch(self) -> None:
        votes = self.votes.ints
        votes[3 + AHEAD] += votes[AHEAD] > 0
        for side in range(1, 3):
            votes[3 + side] += votes[AHEAD] > votes[side]
            votes[6 + side] += votes[AHEAD] < votes[side]
            votes[side] = 0
        votes[AHEAD] = 0

    def _incidents(self, cause: int, shortest: int, longest: int) -> int:
        """How many of the cause's spells of activity have a hit. A run is never split."""
        line, lags = self.timeline, self.lags
        starts, ends = line.run_start.longs, line.run_end.longs
        run, stop = line.base.ints[cause], line.run_stop.ints[cause]
        found, counted_until = 0, 0
        for i in range(lags.size):
            time = starts[lags.run.ints[i]] - lags.lag.longs[i]
            if lags.side.ints[i] != AHEAD or not shortest <= lags.lag.longs[i] <= longest:
                continue
            if time > counted_until:
                found += 1
                run = seek(line.run_end, run, stop, time)
                limit = time + LONGEST_INCIDENT * line.pause
                while run + 1 < stop and starts[run + 1] <= min(ends[run] + line.pause, limit):
                    run += 1
                counted_until = ends[run]
        return found

    def _count(self, side: int, first: int, stop: int) -> int:
        totals = self.totals.ints
        return totals[side * self.width + stop] - totals[side * self.width + first]

    def _reverse(self, first: int, stop: int) -> int:
        return max(self._count(MIRROR, first, stop), self._count(REWOUND, first, stop))

    def _chance(self, first: int, stop: int) -> float:
        return self.chances.floats[stop] - self.chances.floats[first]


def excess(count: float, chance: float) -> float:
    """The evidence that a count is more than a Poisson count with this mean."""
    return count * log(count / max(chance, 1e-12)) - count + chance if count > chance else 0.0


def _steps(lags: list[int]) -> tuple[int, ...]:
    """Cuts that give sorted lags equal shares, with strays and wide gaps in steps of their own."""
    tail = (len(lags) + HITS_PER_CUT) // (2 * HITS_PER_CUT)
    size = len(lags) - 2 * tail
    shares = min(1 + size // HITS_PER_CUT, MOST_CUTS)
    cuts = {lags[0], lags[tail + size - 1] + 1, lags[len(lags) - 1] + 1}
    for first, stop in pairwise(tail + size * i // shares for i in range(shares + 1)):
        cuts.add(lags[first])
        if stop < len(lags) and lags[stop] - lags[stop - 1] > lags[stop - 1] - lags[first]:
            cuts.add(lags[stop - 1] + 1)
    return tuple(sorted(cuts))


def _imbalance(won: int, lost: int) -> float:
    """The evidence that a coin is not fair."""
    if won <= lost:
        return 0.0
    half = (won + lost) / 2
    return won * log(won / half) + (lost * log(lost / half) if lost else 0.0)


def _within(count: float, chance: float) -> bool:
    return count <= chance + 2 * sqrt(max(chance, 0.0))
