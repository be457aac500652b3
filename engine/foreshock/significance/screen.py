"""Finds the few pairs of types that are worth testing, in time linear in the history.

From the marks of one type at a time, it counts the marks of other types at each coarse lag, before
and after. Two types are *companions* if they meet more often than their rates explain, and a
*lead* if some lag beats both the rates and the other side. A pair is judged from its rarer type.
Each type has an allowance of steps: a rare one is looked at in full, and a common one is sampled.
"""

import cython

from foreshock.block import Block
from foreshock.significance.timeline import Timeline

if not cython.compiled:  # else the .pxd brings them in
    from math import sqrt

    from foreshock.significance.timeline import bin_of, bin_start

STEPS_PER_MARK = 12
# Types also share this many steps a mark equally, within limits.
SHARED_STEPS = 48
FEWEST_STEPS = 2048
MOST_STEPS = 16_384
# The most marks that are looked at on each side of one mark.
FURTHEST = 1024
# In square roots of counts, where the noise is 0.5: how far companions' meetings must stand above
# their rates, and how far a lead's lag must stand above the rates and above the other side.
COMPANY = 1.0
EXCESS = 1.7
LEAN = 1.0
# A lead below this passes no test unless the bar for order has been lowered.
CLEAR = 1.9
# A coarse bin is four fine ones.
COARSE = 2


class Screen:
    """Each type that is met gets a row: the bins before, the bins after, and the total."""

    def __init__(self, timeline: Timeline, fewest: int) -> None:
        self.timeline = timeline
        self.fewest = fewest
        self.bins = (bin_of(timeline.reach) >> COARSE) + 1
        self.width = 2 * self.bins + 1
        self.rows = 0
        self.counts = Block(32 * self.width)
        self.row_of = Block(4 * timeline.kinds)  # from 1
        self.row_kind = Block(4 * timeline.kinds)
        self.row_rate = Block(8 * timeline.kinds)  # the count that chance gives a tick of lag
        self.key_rate = Block(8 * timeline.kinds)  # by row: the type's rate on the current key
        self.key_rows = Block(4 * timeline.kinds)
        self.met = 0
        self.companions = Block(4 * timeline.kinds)
        self.leads: dict[tuple[int, int], float] = {}  # (cause, effect): strength over CLEAR
        self.starts = Block(8 * self.bins + 8)  # each coarse bin's shortest lag
        self.tried = self.steps = 0
        self._run()

    def crowd(self, kind: int) -> int:
        """How many types tend to fire with this one, itself included."""
        return 1 + self.companions.ints[kind]

    def _run(self) -> None:
        line = self.timeline
        for i in range(self.bins + 1):
            self.starts.longs[i] = min(max(1, bin_start(i << COARSE)), line.reach + 1)
        for i in range(line.kinds):
            self.tried += line.runs(i) >= self.fewest
        share = SHARED_STEPS * min(line.marks // max(self.tried, 1), MOST_STEPS)
        self.steps = min(max(share, FEWEST_STEPS), MOST_STEPS)
        for i in range(line.kinds):
            if line.runs(i) >= self.fewest:
                self._screen(i)

    def _screen(self, kind: int) -> None:
        taken = self._count_around(kind)
        for row in range(self.rows):
            self._judge(kind, row, taken)
            self.row_of.ints[self.row_kind.ints[row]] = 0
        self.rows = 0

    def _count_around(self, kind: int) -> int:
        """Fill the rows from this type's marks. Returns how many of them the allowance covered."""
        line = self.timeline
        places, keys = line.mark_place.ints, line.mark_key.ints
        mark, stop = line.base.ints[kind], line.mark_stop.ints[kind]
        allowance = STEPS_PER_MARK + self.steps // (stop - mark)
        total = 0
        while mark < stop:
            key, credit, taken = keys[places[mark]], 0, 0
            while mark < stop and keys[places[mark]] == key:
                credit += allowance
                if credit > 0:
                    credit -= self._walk(places[mark], -1) + self._walk(places[mark], 1)
                    taken += 1
                mark += 1
            for i in range(self.met):
                row = self.key_rows.ints[i]
                self.row_rate.floats[row] += taken * self.key_rate.floats[row]
                self.key_rate.floats[row] = 0
            self.met = 0
            total += taken
        return total

    def _walk(self, place: int, step: int) -> int:
        """Count the marks within reach on one side of a mark. Returns how many there were."""
        line = self.timeline
        times, kinds = line.mark_time.longs, line.mark_kind.ints
        kind, reach = kinds[place], line.reach
        room = line.marks - 1 - place if step > 0 else place
        if room > FURTHEST:
            reach = min(reach, step * (times[place + step * FURTHEST] - times[place]) - 1)
        side, marks = self.bins if step > 0 else 0, line.marks_of(kind)
        for steps in range(room):
            other = place + step * (steps + 1)
            lag = step * (times[other] - times[place])
            if lag > reach:
                return steps
            if kinds[other] != kind and line.marks_of(kinds[other]) >= marks:
                first = self._row(other) * self.width
                self.counts.ints[first + side + (bin_of(lag) >> COARSE)] += lag > 0
                self.counts.ints[first + self.width - 1] += 1
        return room

    def _row(self, place: int) -> int:
        kind = self.timeline.mark_kind.ints[place]
        row = self.row_of.ints[kind] - 1
        if row < 0:
            row = self.rows
            self.rows += 1
            self.row_of.ints[kind] = self.rows
            self.row_kind.ints[row] = kind
            self.row_rate.floats[row] = 0
            if 4 * self.rows * self.width > self.counts.capacity:
                self.counts.reserve(4 * self.rows * self.width)
            for cell in range(row * self.width, self.rows * self.width):
                self.counts.ints[cell] = 0
        if self.key_rate.floats[row] == 0:
            self.key_rate.floats[row] = self.timeline.mark_rate.floats[place]
            self.key_rows.ints[self.met] = row
            self.met += 1
        return row

    def _judge(self, kind: int, row: int, taken: int) -> None:
        line, other = self.timeline, self.row_kind.ints[row]
        before, after = row * self.width, row * self.width + self.bins
        rate = self.row_rate.floats[row]
        total = self.counts.ints[before + self.width - 1]
        if sqrt(total) - sqrt(rate * (2 * line.reach + 1)) > COMPANY:
            self.companions.ints[kind] += 1
            self.companions.ints[other] += line.marks_of(other) > line.marks_of(kind)
        if min(total, line.runs(other)) < self.fewest:
            return
        if rate * line.reach > taken:
            # The other type is always near, so its rate around these marks is known, and is a
            # better guide than its mean: both may be busier by day.
            rate = max(rate, min(self._sum(before), self._sum(after)) / line.reach)
        follows, leads = self._lean(after, before, rate), self._lean(before, after, rate)
        # Flapping blurs the order of marks, so the full test must decide.
        if (line.flaps(kind) or line.flaps(other)) and follows + leads > 0:
            follows, leads = max(follows, CLEAR), max(leads, CLEAR)
        if follows > LEAN:
            self.leads[kind, other] = max(follows / CLEAR, self.leads.get((kind, other), 0.0))
        if leads > LEAN:
            self.leads[other, kind] = max(leads / CLEAR, self.leads.get((other, kind), 0.0))

    def _sum(self, first: int) -> int:
        total = 0
        for cell in range(first, first + self.bins):
            total += self.counts.ints[cell]
        return total

    def _lean(self, side: int, mirror: int, rate: float) -> float:
        """How far one side outweighs the other, at lags where it beats the rate; else 0."""
        counts = self.counts.ints
        best, total, mirror_total = 0.0, 0, 0
        for index in range(self.bins):
            here, there = counts[side + index], counts[mirror + index]
            total += here
            mirror_total += there
            if here == 0 or total < EXCESS * EXCESS:
                continue
            start, stop = self.starts.longs[index], self.starts.longs[index + 1]
            best = max(best, _outweighs(total, mirror_total, rate * (stop - 1)))
            best = max(best, _outweighs(here, there, rate * (stop - start)))
            if index > 0:  # a steady lag may straddle two bins
                start = self.starts.longs[index - 1]
                here += counts[side + index - 1]
                there += counts[mirror + index - 1]
                best = max(best, _outweighs(here, there, rate * (stop - start)))
        return best


def _outweighs(count: int, mirror: int, chance: float) -> float:
    if count < chance + EXCESS * EXCESS or sqrt(count) - sqrt(chance) <= EXCESS:
        return 0.0
    return max(sqrt(count) - sqrt(mirror), 1e-9)
