"""The state of a scan for parallel episodes, between two event sets.

The window is the events within a span of now. Those of one type form a chain, from `heads[type]`
by way of `links` to `tails[type]`; a link of 0 ends it. For each node that has occurred, `records`
has the event that each of its types last gave. Nothing else is needed to go on, so a bookmark, a
copy of this state, lets a later scan resume.
"""

from foreshock.block import Block


class Bookmark:
    """A window as it was before event `index` entered."""

    def __init__(self, index: int, oldest: int, kinds: int) -> None:
        self.index = index
        self.oldest = oldest
        # First each type with its head and tail, then the records.
        self.records_start = 3 * kinds
        self.size = self.records_start
        self.values = Block(self.size * 8)


class Window:
    def __init__(self) -> None:
        self.links = self.spare_links = Block()
        self.oldest = 0
        self.heads, self.tails = Block(), Block()
        # The types present, in any order, and by type its place there, counted from 1.
        self.present, self.places = Block(), Block()
        self.present_size = 0
        # The types worth combining, and those of them in the newest set. Both fall by id.
        self.active, self.fresh = Block(), Block()
        self.active_size = self.fresh_size = 0
        self.singles = Block()
        # A record is -node - 1, which nothing else here can be, its length and an event a type.
        self.records, self.starts = Block(), Block()
        self.records_size = 0

    def reset(self, links: Block, kinds: int, oldest: int) -> None:
        for place in range(self.present_size):
            self.places.ints[self.present.ints[place]] = 0
        self.present_size = self.active_size = self.records_size = 0
        self.links = links
        self.oldest = oldest
        if kinds * 4 > self.heads.capacity:
            for block in (self.heads, self.tails, self.present, self.places):
                block.reserve(kinds * 8)
            for block in (self.active, self.fresh, self.singles):
                block.reserve(kinds * 8)

    def enter(self, event: int, kind: int) -> bool:
        """Add an event, and say whether its type is new to the window."""
        self.links.ints[event] = 0
        known = self.places.ints[kind] != 0
        if known:
            self.links.ints[self.tails.ints[kind]] = event
        else:
            self.heads.ints[kind] = event
            self.present.ints[self.present_size] = kind
            self.present_size += 1
            self.places.ints[kind] = self.present_size
            self.singles.ints[kind] = 0
        self.tails.ints[kind] = event
        return not known

    def activate(self, kind: int, single: int) -> None:
        """Have a present type combined with others. `single` is its node."""
        active, place = self.active.ints, self.active_size
        while place > 0 and active[place - 1] < kind:
            active[place] = active[place - 1]
            place -= 1
        active[place] = kind
        self.active_size += 1
        self.singles.ints[kind] = single

    def expire(self, kind: int) -> None:
        """Let the oldest event, which is of this type, go."""
        self.heads.ints[kind] = self.links.ints[self.oldest]
        self.oldest += 1
        if self.heads.ints[kind]:
            return
        self.present_size -= 1
        moved = self.present.ints[self.present_size]
        self.present.ints[self.places.ints[kind] - 1] = moved
        self.places.ints[moved] = self.places.ints[kind]
        self.places.ints[kind] = 0
        if self.singles.ints[kind]:
            active = self.active.ints
            self.active_size -= 1
            for place in range(self.active_size):
                if active[place] <= kind:
                    active[place] = active[place + 1]

    def record(self, node: int, length: int) -> int:
        """Where in `records` the node's events are. A new record's are all -1."""
        if (node + 1) * 4 > self.starts.capacity:
            self.starts.reserve((node + 1) * 4)
        start = self.starts.ints[node]
        if start >= self.records_size or self.records.ints[start] != -node - 1:
            start = self.starts.ints[node] = self.records_size
            self.records_size += 2 + length
            self.records.reserve(self.records_size * 4)
            self.records.ints[start] = -node - 1
            self.records.ints[start + 1] = length
            for place in range(start + 2, self.records_size):
                self.records.ints[place] = -1
        return start + 2

    def bookmark(self, index: int) -> Bookmark:
        mark = Bookmark(index, self.oldest, self.present_size)
        for place in range(self.present_size):
            kind = self.present.ints[place]
            mark.values.ints[3 * place] = kind
            mark.values.ints[3 * place + 1] = self.heads.ints[kind]
            mark.values.ints[3 * place + 2] = self.tails.ints[kind]
        self.save_records(mark)
        return mark

    def save_records(self, mark: Bookmark) -> None:
        """Add to a bookmark the records that still bear on the window."""
        records, start = self.records.ints, 0
        while start < self.records_size:
            stop, newest = start + 2 + records[start + 1], 0
            for place in range(start + 2, stop):
                newest = max(newest, records[place])
            if newest >= self.oldest:
                mark.values.reserve((mark.size + stop - start) * 4)
                for place in range(start, stop):
                    mark.values.ints[mark.size] = records[place]
                    mark.size += 1
            start = stop

    def resume(self, mark: Bookmark) -> None:
        """Go back to a bookmark, after `reset`. No type is active yet."""
        values, start = mark.values.ints, mark.records_start
        self.oldest = mark.oldest
        for place in range(0, start, 3):
            self.enter(values[place + 2], values[place])
            self.heads.ints[values[place]] = values[place + 1]
        while start < mark.size:
            length = values[start + 1]
            target = self.record(-values[start] - 1, length)
            for place in range(length):
                self.records.ints[target + place] = values[start + 2 + place]
            start += 2 + length
