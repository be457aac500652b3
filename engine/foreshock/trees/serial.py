"""Counts minimal occurrences of serial episodes (SFET), by looking back from each event.

Take a node, and the latest start of its occurrence that ends at this event. Take also the latest
start of the one that ends at the previous event of the same type. Each type from that older start
up to the newer one, and within the span, gives a child one new minimal occurrence. Nothing else
does: any other child's occurrence would have ended at the previous event already.

The walk keeps no state between events, so it can start anywhere and can subtract.
"""

from foreshock.history import History
from foreshock.settings import SERIAL
from foreshock.trees.breathing import breathe
from foreshock.trees.keyed import KeyTree
from foreshock.trees.nodes import Nodes
from foreshock.trees.workspace import Workspace


class SerialTree(KeyTree):
    def __init__(self, work: Workspace, history: History, pool: Nodes | None) -> None:
        KeyTree.__init__(self, SERIAL, work, history, pool)
        self.weight = 0
        self.earliest = 0

    def reach(self, last: int) -> int:
        return last + self.work.span_ms + 1

    def walk(self, start: int, stop: int, weight: int) -> None:
        nodes, times, types = self.nodes, self.history.times.longs, self.history.types.ints
        self.weight = weight
        check = 4096
        for i in range(start, stop):
            if i & 511 == 511:
                breathe()
            node = nodes.step(0, types[i], 0 if nodes.opening else weight)
            if nodes.opening and i == check:
                check *= 2
                if self.gives_up():
                    return
            if node:
                self.earliest = times[i] - self.work.span_ms
                self._look_back(node, i, times[i], 0)

    def _look_back(self, node: int, start: int, parent_older: int, top: int) -> None:
        """Count the children of a node whose occurrence starts at event `start`.

        Its older start is the last event of the same type before `parent_older`, its parent's.
        """
        times, types = self.history.times.longs, self.history.types.ints
        seen, stack, kinds = self.work.seen.longs, self.work.stack.ints, self.work.met.ints
        self.work.stamp += 1
        stamp, front, older, bottom = self.work.stamp, types[start], self.earliest, top
        i = start - 1
        while i >= 0 and times[i] == times[start]:
            i -= 1
        while i >= 0 and times[i] >= older:
            kind = types[i]
            if kind == front and times[i] < parent_older:
                older = times[i]
            # Keeps each type's latest event, with no branch for the processor to guess wrong.
            stack[top], kinds[top] = i, kind
            top += seen[kind] != stamp
            seen[kind] = stamp
            i -= 1

        weight = self.weight if not self.nodes.opening or self.nodes.is_opening(node) else 0
        if self.nodes.has_only_leaves(node):
            self.nodes.add_each(node, self.work.met, bottom, top, weight)
        else:
            for place in range(bottom, top):
                if child := self.nodes.step(node, kinds[place], weight):
                    self._look_back(child, stack[place], older, top)
