"""Counts how often each of an effect's causes is followed by it, by the company that it keeps.

Each run of a cause is a trial. Its company is the other causes that came shortly before it, or
after it but before the effect. Only a success cuts the wait for company short, so the counts never
flatter a combination.
"""

import cython

from foreshock.block import Block
from foreshock.significance.link import Link, Trials
from foreshock.significance.timeline import Timeline

if not cython.compiled:  # else the .pxd brings it in
    from foreshock.significance.timeline import seek

# A scene packs into one integer: a flag for ties, then this many bits for each cause, from 1.
BITS = 3


class Company:
    """Causes are known by their places in `links`, of which there are at most seven."""

    def __init__(self, timeline: Timeline, links: list[Link]) -> None:
        self.timeline = timeline
        self.links = links
        self.causes = len(links)
        self.cursor, self.stop = Block(4 * self.causes), Block(4 * self.causes)
        self.wait = Block(8 * self.causes)
        self.order, self.times = Block(4 * self.causes), Block(8 * self.causes)
        for cause, link in enumerate(links):
            self.stop.ints[cause] = self.timeline.run_stop.ints[link.cause]
            self.wait.longs[cause] = min(2 * link.longest, timeline.reach)

    def trials(self, anchor: int) -> list[Trials]:
        """The runs of one cause, grouped by which causes were there and in what order."""
        line, link = self.timeline, self.links[anchor]
        shortest, longest, latest = link.shortest, link.longest, link.latest
        for cause in range(self.causes):
            self.cursor.ints[cause] = line.base.ints[self.links[cause].cause]
        first, stop = line.base.ints[link.effect], line.run_stop.ints[link.effect]
        effect = first
        rows: dict[int, int] = {}
        sums = Block(256)  # by row: trials, hits, chance
        for run in range(line.base.ints[link.cause], self.stop.ints[anchor]):
            start = line.run_start.longs[run]
            end = line.run_end.longs[run] if latest else start
            effect = seek(line.run_start, effect, stop, start + shortest)
            hit = effect < stop and line.run_start.longs[effect] <= end + longest
            until = line.run_start.longs[effect] if hit else end + self.wait.longs[anchor]
            row = 3 * rows.setdefault(self._scene(anchor, start, until), len(rows))
            sums.reserve(8 * row + 24)
            sums.floats[row] += 1
            sums.floats[row + 1] += hit
            for near in range(max(effect - 1, first), min(effect + 1, stop)):
                if line.run_key.ints[near] == line.run_key.ints[run]:
                    ticks = end - start + longest - shortest + 1
                    sums.floats[row + 2] += min(1.0, line.run_rate.floats[near] * ticks)
                    break
        found = []
        for scene, row in rows.items():
            count, hits = int(sums.floats[3 * row]), int(sums.floats[3 * row + 1])
            found.append(
                Trials(_unpack(scene), bool(scene & 1), count, hits, sums.floats[3 * row + 2])
            )
        return found

    def _scene(self, anchor: int, start: int, until: int) -> int:
        line, order, times = self.timeline, self.order.ints, self.times.longs
        order[0], times[0] = anchor, start
        present, tied = 1, False
        for cause in range(self.causes):
            if cause == anchor:
                continue
            stop = self.stop.ints[cause]
            run = seek(line.run_end, self.cursor.ints[cause], stop, start - self.wait.longs[cause])
            self.cursor.ints[cause] = run
            if run == stop or line.run_start.longs[run] >= until:
                continue
            time, place = line.run_start.longs[run], present
            while place > 0 and times[place - 1] > time:
                order[place], times[place] = order[place - 1], times[place - 1]
                place -= 1
            order[place], times[place] = cause, time
            tied = tied or (place > 0 and times[place - 1] == time)
            present += 1
        scene = 0
        for place in range(present - 1, -1, -1):
            scene = scene << BITS | order[place] + 1
        return scene << 1 | tied


def _unpack(scene: int) -> tuple[int, ...]:
    causes = []
    scene >>= 1
    while scene:
        causes.append((scene & (1 << BITS) - 1) - 1)
        scene >>= BITS
    return tuple(causes)
