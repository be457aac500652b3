"""Counts distinct occurrences of parallel episodes (EMDO), in one scan for all of them.

At each event set, only an episode with a type in that set and the rest in the window can occur.
It does if each type has a waiting event: one after the last that it gave, at a time that the
episode has not used. A node's types fall by id on the way down, so each episode has one node.

The scan has state (see `window`), which a gap longer than the span wipes. So it can start at a
gap or at a bookmark, and an edit upsets it no further than the next gap. Bookmarks thin out with
age: going back costs about as much as the event is late, even where there is no gap.
"""

from foreshock.episodes.trees.keyed import FIRST_CHECK, KeyTree
from foreshock.episodes.trees.nodes import Nodes
from foreshock.episodes.trees.spans import Spans
from foreshock.episodes.trees.threads import let_threads_run
from foreshock.episodes.trees.window import Bookmark
from foreshock.episodes.trees.workspace import Workspace
from foreshock.history.events import FOREVER, History
from foreshock.settings import PARALLEL
from foreshock.signature import TypeIds
from foreshock.vectors import Ints

# Scanning this many events again is cheaper than a bookmark.
SHORT_RUN = 4
# A fleet has many histories this short. They keep no bookmarks, and so need no chains of their own.
UNMARKED = 16 * SHORT_RUN
BOOKMARK_BYTES = 600


class ParallelTree(KeyTree):
    def __init__(self, work: Workspace, history: History, pool: Nodes | None) -> None:
        KeyTree.__init__(self, PARALLEL, work, history, pool)
        self.window = work.window
        self.next_of_type = self.window.spare_chains
        self.bookmarks: list[Bookmark] = []
        self.listed: dict[int, Spans] | None = None
        self.weight = self.set_start = self.listed_key = 0

    def list_occurrences(self, wanted: dict[TypeIds, Spans], key: int) -> None:
        """Add to the spans of episodes of two or more types. Only for a new, spare tree."""
        self.listed, self.listed_key = {}, key
        self.nodes.limit = FOREVER
        for episode, spans in wanted.items():
            node = 0
            for type_id in reversed(episode):
                self.nodes.open(self.nodes.child(0, type_id))
                if node:
                    self.nodes.open(node)
                node = self.nodes.child(node, type_id)
            self.listed[node] = spans
        self.count_all()

    def reach(self, last: int) -> int:
        i = self.history.index(last + self.work.span_ms + 1)
        while i < self.history.size and not self._follows_gap(i):
            i += 1
        return self.history.times.at[i] if i < self.history.size else int(FOREVER)

    def nbytes(self) -> int:
        chains = self.next_of_type.nbytes() if self.history.size > UNMARKED else 0
        return KeyTree.nbytes(self) + chains + BOOKMARK_BYTES * len(self.bookmarks)

    def unsettle(self, start: int) -> None:
        while self.bookmarks and self._last_bookmark().index > start:
            self.bookmarks.pop()

    def walk(self, start: int, stop: int, weight: int) -> None:
        times, window, opening = self.history.times.at, self.window, self.nodes.opening
        marking = weight > 0 and stop == self.history.size > UNMARKED and not opening
        i = run_start = self._resume(start)
        due, check, passed = i, FIRST_CHECK, 0
        while i < stop and not self.nodes.stopped:
            end = i + 1
            while end < stop and times[end] == times[i]:
                end += 1
            if opening:
                passed = self._extend_bookmark(passed, i)
            if self._follows_gap(i):
                window.reset(i)
                run_start = i
                if marking and self.bookmarks:
                    self.bookmarks.clear()
            elif marking and (end == stop or i >= due + 8 * SHORT_RUN):
                due = i + 3 * (stop - i) // 4
                if i - run_start >= SHORT_RUN:
                    self._add_bookmark(i)
            if opening and i >= check:
                check *= 2
                if self.must_stop_opening():
                    return
            self.weight = weight if i >= start else 0
            self._take_set(i, end)
            if i >> 9 != end >> 9:
                let_threads_run()
            i = end

    def _follows_gap(self, i: int) -> bool:
        times = self.history.times.at
        return i == 0 or times[i] - times[i - 1] > self.work.span_ms

    def _resume(self, start: int) -> int:
        """Set the window to the last gap or bookmark up to `start`, and say where that is."""
        window = self.window
        mark = self._last_bookmark() if self.bookmarks else None
        while not self._follows_gap(start) and (mark is None or start != mark.index):
            start -= 1
        if self.history.size > UNMARKED and self.next_of_type is window.spare_chains:
            self.next_of_type = Ints()
        self.next_of_type.grow_to(self.history.size)
        window.next_of_type = self.next_of_type
        window.reset(start)
        if mark is not None and start == mark.index:
            window.resume(mark, self.history.types)
            for place in range(window.present_size):
                self._activate(window.present.at[place])
        return start

    def _last_bookmark(self) -> Bookmark:
        return self.bookmarks[len(self.bookmarks) - 1]

    def _add_bookmark(self, index: int) -> None:
        newer = index
        for place in range(len(self.bookmarks) - 1, 0, -1):
            mark, older = self.bookmarks[place], self.bookmarks[place - 1]
            if newer - older.index <= index - newer + 2 * SHORT_RUN:
                del self.bookmarks[place]
            else:
                newer = mark.index
        self.bookmarks.append(self.window.bookmark(index))

    def _extend_bookmark(self, passed: int, index: int) -> int:
        """New nodes need a place in the old bookmarks. Returns how many have been passed."""
        while passed < len(self.bookmarks):
            mark = self.bookmarks[passed]
            if mark.index > index:
                break
            if mark.index == index:
                self.window.save_nodes(mark)
            passed += 1
        return passed

    def _activate(self, type_id: int) -> None:
        single = self.nodes.child(0, type_id)
        if self.nodes.is_open(single):
            self.window.activate(type_id, single)

    def _take_set(self, start: int, stop: int) -> None:
        times, types, window = self.history.times.at, self.history.types.at, self.window
        while times[window.oldest] < times[start] - self.work.span_ms:
            window.expire(types[window.oldest])
        window.fresh_size = 0
        for i in range(stop - 1, start - 1, -1):
            if not self.nodes.opening:
                self.nodes.add(self.nodes.child(0, types[i]), self.weight)
            if window.enter(i, types[i]):
                self._activate(types[i])
            if window.singles.at[types[i]]:
                window.fresh.at[window.fresh_size] = types[i]
                window.fresh_size += 1
        if window.fresh_size > 0 and window.active_size > 1:
            self.set_start = start
            self._visit_singles()

    def _visit_singles(self) -> None:
        window = self.window
        active, singles = window.active.at, window.singles.at
        if self.nodes.opening:
            near = False
            for place in range(window.active_size):
                near |= self.nodes.is_opening(singles[active[place]])
            self.nodes.follow(near)
        for place in range(window.active_size - 1):
            type_id = active[place]
            if type_id < window.fresh.at[window.fresh_size - 1]:
                break
            if self.nodes.is_followed(singles[type_id]):
                self.work.path.at[0] = type_id
                self._visit(
                    singles[type_id], 1, place + 1, window.tails.at[type_id] >= self.set_start
                )

    def _visit(self, node: int, length: int, first: int, has_fresh: bool) -> None:
        """Try each child of a node. Those with no fresh type matter only for their own children."""
        types, stop = self.window.active.at, self.window.active_size
        path, tails = self.work.path.at, self.window.tails.at
        lowest_fresh = self.window.fresh.at[self.window.fresh_size - 1]
        if not has_fresh and length >= self.nodes.deepest_open:
            types, first, stop = self.window.fresh.at, 0, self.window.fresh_size
        while first < stop and types[first] >= path[length - 1]:
            first += 1
        counted = not self.nodes.opening or self.nodes.is_opening(node)
        for place in range(first, stop):
            type_id = path[length] = types[place]
            if self.nodes.stopped or (not has_fresh and type_id < lowest_fresh):
                break
            fresh = has_fresh or tails[type_id] >= self.set_start
            child = self.nodes.child(node, type_id)
            if fresh and (counted or self.nodes.is_opening(self.window.singles.at[type_id])):
                self._try(child, length + 1)
            if length < self.nodes.deepest_open and self.nodes.is_followed(child):
                self._visit(child, length + 1, place + 1, fresh)

    def _try(self, node: int, length: int) -> bool:
        """Count an occurrence of the episode in `work.path` if each type has a waiting event."""
        start = self.window.start_of(node, length)
        given, next_of_type = self.window.given.at, self.next_of_type.at
        path, heads, taken = self.work.path.at, self.window.heads.at, self.work.taken.at
        for place in range(length):
            event = given[start + place]
            if event < self.window.oldest:
                event = heads[path[place]]
            elif next_of_type[event]:
                event = next_of_type[event]
            else:
                return False
            while self._is_used(event, start, length):
                given[start + place] = event
                event = next_of_type[event]
                if not event:
                    return False
            taken[place] = event
        first = self.set_start
        for place in range(length):
            given[start + place] = taken[place]
            first = min(first, taken[place])
        self.nodes.add(node, self.weight)
        if self.listed is not None and node in self.listed:
            times = self.history.times.at
            self.listed[node].add(self.listed_key, times[first], times[self.set_start])
        return True

    def _is_used(self, event: int, start: int, length: int) -> bool:
        """A time is used if one of the episode's types is in its set, and has given it or later."""
        times, types = self.history.times.at, self.history.types.at
        for place in range(length):
            given = self.window.given.at[start + place]
            if given < 0 or times[given] < times[event]:
                continue
            if times[given] == times[event]:
                return True
            type_id, i = self.work.path.at[place], event
            step = 1 if type_id > types[event] else -1
            while i >= 0 and times[i] == times[event]:
                if types[i] == type_id:
                    return True
                i += step
        return False
