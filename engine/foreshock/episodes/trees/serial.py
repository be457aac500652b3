"""Counts minimal occurrences of serial episodes (SFET), by looking back from each event.

Take a node, and the latest start of its occurrence that ends at this event. Take also the latest
start of the one that ends at the previous event of the same type. Each type from that older start
up to the newer one, and within the span, gives a child one new minimal occurrence. Nothing else
does: any other child's occurrence would have ended at the previous event already.

The walk keeps no state between events, so it can start anywhere and can subtract.
"""

from foreshock.episodes.trees.keyed import FIRST_CHECK, KeyTree
from foreshock.episodes.trees.nodes import Nodes
from foreshock.episodes.trees.threads import let_threads_run
from foreshock.episodes.trees.workspace import Workspace
from foreshock.history.events import BEGINNING, History
from foreshock.settings import SERIAL

CLOSED, OPEN, OPENING = 0, 1, 2


class SerialTree(KeyTree):
    def __init__(self, work: Workspace, history: History, pool: Nodes | None) -> None:
        KeyTree.__init__(self, SERIAL, work, history, pool)
        self.weight = 0
        self.earliest = 0

    def reach(self, last: int) -> int:
        return last + self.work.span_ms + 1

    def walk(self, start: int, stop: int, weight: int) -> None:
        nodes, times, types = self.nodes, self.history.times.at, self.history.types.at
        self.weight = weight
        self._note_fronts_before(start)
        for i in range(start, stop):
            if i & 511 == 511:
                let_threads_run()
            single = nodes.step(0, types[i], weight)
            self.work.fronts.at[types[i]] = OPEN if single else CLOSED
            if single and not nodes.stopped:
                self.earliest = times[i] - self.work.span_ms
                self._look_back(single, i, times[i], 0)

    def count_children(self) -> None:
        nodes, times, types = self.nodes, self.history.times.at, self.history.types.at
        fronts, check, opening_until = self.work.fronts.at, FIRST_CHECK, BEGINNING
        self.weight = 1
        self._note_fronts()
        for i in range(self.history.size):
            if i & 511 == 511:
                let_threads_run()
            if i == check:
                check *= 2
                if self.must_stop_opening():
                    return
            if fronts[types[i]] == OPENING:
                opening_until = times[i] + self.work.span_ms
            if fronts[types[i]] != CLOSED and not nodes.stopped:
                nodes.follow(times[i] <= opening_until)
                if single := nodes.step(0, types[i], 0):
                    self.earliest = times[i] - self.work.span_ms
                    self._look_back(single, i, times[i], 0)

    def _note_fronts_before(self, start: int) -> None:
        """Of the types within a span before an event, or of all types if that is less work."""
        times, types = self.history.times.at, self.history.types.at
        i, first = start - 1, max(0, start - self.nodes.type_count)
        while i >= 0 and times[i] >= times[start] - self.work.span_ms:
            if i < first:
                self._note_fronts()
                return
            self._note_front(types[i])
            i -= 1

    def _note_fronts(self) -> None:
        for type_id in range(self.nodes.type_count):
            self._note_front(type_id)

    def _note_front(self, type_id: int) -> None:
        single = self.nodes.find(0, type_id)
        state = OPENING if self.nodes.is_opening(single) else OPEN
        self.work.fronts.at[type_id] = state if self.nodes.is_open(single) else CLOSED

    def _look_back(self, node: int, start: int, parent_older: int, top: int) -> None:
        """Count the children of a node whose occurrence starts at event `start`.

        Its older start is the last event of the same type before `parent_older`, its parent's.
        """
        times, types = self.history.times.at, self.history.types.at
        seen, fronts = self.work.seen.at, self.work.fronts.at
        met_events, met_types = self.work.met.events.at, self.work.met.types.at
        self.work.stamp += 1
        stamp, front, older, bottom = self.work.stamp, types[start], self.earliest, top
        i = start - 1
        while i >= 0 and times[i] == times[start]:
            i -= 1
        while i >= 0 and times[i] >= older:
            type_id = types[i]
            if type_id == front and times[i] < parent_older:
                older = times[i]
            # Keeps each open type's latest event, with no branch for the processor to guess wrong.
            met_events[top], met_types[top] = i, type_id
            top += (seen[type_id] != stamp) & (fronts[type_id] != CLOSED)
            seen[type_id] = stamp
            i -= 1

        if not self.nodes.opening or self.nodes.is_opening(node):
            top = self.nodes.step_each(node, self.work.met, bottom, top, self.weight)
        else:
            top = self._step_towards_opening(node, bottom, top)
        for place in range(bottom, top):
            if not self.nodes.stopped:
                self._look_back(self.work.met.children.at[place], met_events[place], older, top)

    def _step_towards_opening(self, node: int, start: int, stop: int) -> int:
        """`step_each` below a node that was open before: only an opening type is new to it."""
        met, kept = self.work.met, start
        for place in range(start, stop):
            type_id = met.types.at[place]
            child = self.nodes.step(node, type_id, self.work.fronts.at[type_id] == OPENING)
            met.children.at[kept], met.events.at[kept] = child, met.events.at[place]
            kept += child != 0
        return kept
