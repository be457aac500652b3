"""The state of a scan for parallel episodes, between two event sets.

The window is the events within a span of now. Those of one type form a chain, from `heads[type]`
by way of `next_of_type` to `tails[type]`; a 0 ends it. For each node that has occurred, `given` has
the event that each of its types last gave. Nothing else is needed to go on, so a bookmark, a copy
of this state, lets a later scan resume.
"""

from foreshock.vectors import Ints, Longs


class Bookmark:
    """A window as it was before event `index` entered."""

    def __init__(self, index: int, oldest: int, types_present: int) -> None:
        self.index = index
        self.oldest = oldest
        self.heads, self.tails = Ints(types_present), Ints(types_present)
        # The nodes that had occurred, and the events that they gave, one node's after another's.
        self.nodes, self.lengths, self.given = Ints(), Ints(), Ints()


class ScanWindow:
    def __init__(self) -> None:
        # By event. A tree with bookmarks brings its own, and the others use the spare one.
        self.next_of_type = self.spare_chains = Ints()
        self.oldest = 0
        self.heads, self.tails = Ints(), Ints()
        # The types present, in any order, and by type its place there, counted from 1.
        self.present, self.places = Ints(), Ints()
        self.present_size = 0
        # The types worth combining, and those of them in the newest set. Both fall by id.
        self.active, self.fresh = Ints(), Ints()
        self.active_size = self.fresh_size = 0
        # By type: its node, if it is active.
        self.singles = Ints()
        # The nodes that have occurred since the last reset, with their lengths.
        self.nodes, self.lengths = Ints(), Ints()
        self.nodes_size = 0
        self.given = Ints()
        self.given_size = 0
        # By node: where its events are in `given`, if its stamp is that of the last reset.
        self.starts, self.stamps = Ints(), Longs()
        self.stamp = 0

    def fit(self, type_count: int) -> None:
        for by_type in (self.heads, self.tails, self.places, self.singles):
            by_type.resize(type_count)
        for types in (self.present, self.active, self.fresh):
            # One more, as `expire` reads one place ahead.
            types.resize(type_count + 1)

    def shrink(self) -> None:
        """Between scans: give back the room that the largest tree so far has needed."""
        self.nodes, self.lengths, self.given = Ints(), Ints(), Ints()
        self.starts, self.stamps = Ints(), Longs()

    def reset(self, oldest: int) -> None:
        for place in range(self.present_size):
            self.places.at[self.present.at[place]] = 0
        self.present_size = self.active_size = self.nodes_size = self.given_size = 0
        self.stamp += 1
        self.oldest = oldest

    def enter(self, event: int, type_id: int) -> bool:
        """Add an event, and say whether its type is new to the window."""
        self.next_of_type.at[event] = 0
        known = self.places.at[type_id] != 0
        if known:
            self.next_of_type.at[self.tails.at[type_id]] = event
        else:
            self.heads.at[type_id] = event
            self.present.at[self.present_size] = type_id
            self.present_size += 1
            self.places.at[type_id] = self.present_size
            self.singles.at[type_id] = 0
        self.tails.at[type_id] = event
        return not known

    def activate(self, type_id: int, single: int) -> None:
        """Have a present type combined with others. `single` is its node."""
        active, place = self.active.at, self.active_size
        while place > 0 and active[place - 1] < type_id:
            active[place] = active[place - 1]
            place -= 1
        active[place] = type_id
        self.active_size += 1
        self.singles.at[type_id] = single

    def expire(self, type_id: int) -> None:
        """Let the oldest event, which is of this type, go."""
        self.heads.at[type_id] = self.next_of_type.at[self.oldest]
        self.oldest += 1
        if self.heads.at[type_id]:
            return
        self.present_size -= 1
        moved = self.present.at[self.present_size]
        self.present.at[self.places.at[type_id] - 1] = moved
        self.places.at[moved] = self.places.at[type_id]
        self.places.at[type_id] = 0
        if self.singles.at[type_id]:
            active = self.active.at
            self.active_size -= 1
            for place in range(self.active_size):
                if active[place] <= type_id:
                    active[place] = active[place + 1]

    def start_of(self, node: int, length: int) -> int:
        """Where in `given` a node's events are. They are all -1 until it has occurred."""
        if node >= self.stamps.size or self.stamps.at[node] != self.stamp:
            self._add_node(node, length)
        return int(self.starts.at[node])

    def bookmark(self, index: int) -> Bookmark:
        mark = Bookmark(index, self.oldest, self.present_size)
        for place in range(self.present_size):
            mark.heads.at[place] = self.heads.at[self.present.at[place]]
            mark.tails.at[place] = self.tails.at[self.present.at[place]]
        self.save_nodes(mark)
        return mark

    def save_nodes(self, mark: Bookmark) -> None:
        """Add to a bookmark the nodes whose last occurrence still bears on the window."""
        given = self.given.at
        for place in range(self.nodes_size):
            node, length = self.nodes.at[place], self.lengths.at[place]
            start, newest = self.starts.at[node], 0
            for i in range(start, start + length):
                newest = max(newest, given[i])
            if newest >= self.oldest:
                mark.nodes.append(node)
                mark.lengths.append(length)
                for i in range(start, start + length):
                    mark.given.append(given[i])

    def resume(self, mark: Bookmark, types: Ints) -> None:
        """Go back to a bookmark in a history with these types. No type is active yet."""
        self.reset(mark.oldest)
        for place in range(mark.heads.size):
            type_id = types.at[mark.tails.at[place]]
            self.enter(mark.tails.at[place], type_id)
            self.heads.at[type_id] = mark.heads.at[place]
        saved = 0
        for place in range(mark.nodes.size):
            length = mark.lengths.at[place]
            start = self.start_of(mark.nodes.at[place], length)
            for i in range(length):
                self.given.at[start + i] = mark.given.at[saved + i]
            saved += length

    def _add_node(self, node: int, length: int) -> None:
        if node >= self.stamps.size:
            self.stamps.resize(2 * node)
            self.starts.resize(2 * node)
            self.nodes.resize(2 * node)
            self.lengths.resize(2 * node)
        start = self.given_size
        self.given_size += length
        if self.given_size > self.given.size:
            self.given.resize(2 * self.given_size)
        for i in range(start, self.given_size):
            self.given.at[i] = -1
        self.stamps.at[node], self.starts.at[node] = self.stamp, start
        self.nodes.at[self.nodes_size], self.lengths.at[self.nodes_size] = node, length
        self.nodes_size += 1
