"""The nodes of an episode tree, as rows of one flat table.

A node is an episode: its parent's, with one type put in front. Node 0 is the root, the empty
episode, and 0 also stands for "no node". A node is *open* once its children are being counted.
No episode is frequent unless its types are, so a type is put in front only once it is open itself.

A key's nodes may be linked to those of a pool. They are then open wherever the pool's are, so that
one walk over the key's history serves both. Those that the pool counts too have a *twin* there,
to which they pass their counts on.
"""

from foreshock.episodes.trees.rows import NodeRows
from foreshock.vectors import Ints

# The last two are set only during an opening: on its nodes, and on their ancestors.
OPEN, OPENING, ON_PATH = 1, 2, 4
FIRST_SLOTS = 16

# Most trees have no use for some of the columns below, and a fleet has many trees.
UNUSED = Ints()


class Met:
    """The events that a look back has met, one for each type: a run for each level of a descent."""

    def __init__(self, size: int) -> None:
        self.events, self.types, self.children = Ints(size), Ints(size), Ints(size)


class Nodes:
    def __init__(self, pool: "Nodes | None", limit: int) -> None:
        self.rows = NodeRows(FIRST_SLOTS)
        self.size = 1
        self.slots = Ints(FIRST_SLOTS)
        self.mask = FIRST_SLOTS - 1
        self.next_slot = 0
        # One more than the highest type.
        self.type_count = 0
        self.touched = 0
        self.deepest = self.deepest_open = 0
        self.opening = False
        # The states of the nodes below which the walk in hand has work.
        self.followed = OPEN
        # It is overgrown with more than `limit` longer nodes that no pool asks for. Walks stop
        # then, or when its pool is overgrown, and the counts are wrong until it is planted again.
        self.limit, self.own = limit, 0
        self.overgrown = self.stopped = False
        self.pool = pool
        # For a key in a pool, by node: its twin, and the count that it has passed on.
        self.twins = UNUSED if pool is None else Ints(FIRST_SLOTS)
        self.passed = UNUSED if pool is None else Ints(FIRST_SLOTS)
        # For a pool: by node, how many keys support it; and how many counts they have passed on.
        self.keys = UNUSED
        self.received = 0

    def find(self, parent: int, type_id: int) -> int:
        return int(self.slots.at[self._slot(parent, type_id)])

    def child(self, parent: int, type_id: int) -> int:
        """Like `find`, but makes the node if need be."""
        node = self.find(parent, type_id)
        return node if node else self._create(parent, type_id)

    def add(self, node: int, weight: int) -> None:
        rows = self.rows.at
        rows[node].count += weight
        if not rows[node].is_touched:
            rows[node].is_touched = True
            rows[node].next_touched = self.touched
            self.touched = node

    def step(self, parent: int, type_id: int, weight: int) -> int:
        """Add to a child's count, and give the child if the walk goes on below it, else 0."""
        node = self.child(parent, type_id)
        if weight:
            self.add(node, weight)
        return node if self.is_followed(node) else 0

    def step_each(self, parent: int, met: Met, start: int, stop: int, weight: int) -> int:
        """`step` for a range of met types. Most counting is done in this one tight loop.

        The children below which the walk goes on, and their events, move to the front of the range.
        Gives where they end. No branch decides that, as the processor would often guess it wrong.
        """
        types, events, children, kept = met.types.at, met.events.at, met.children.at, start
        for place in range(start, stop):
            node = self.child(parent, types[place])
            self.add(node, weight)
            children[kept], events[kept] = node, events[place]
            kept += self.is_followed(node)
        return kept

    def pop_touched(self) -> int:
        """A node whose count may have changed, or 0. The pool learns of the change here."""
        node = self.touched
        if node:
            self.touched = self.rows.at[node].next_touched
            self.rows.at[node].is_touched = False
            if self.pool is not None and self.twins.at[node]:
                self._pass_on(self.pool, node)
        return node

    def pass_all_on(self) -> None:
        while self.pop_touched():
            pass

    def touch_all(self) -> None:
        for node in range(1, self.size):
            self.add(node, 0)

    def zero(self) -> None:
        for node in range(1, self.size):
            self.add(node, -self.count(node))

    def begin_opening(self, ripe: list[int]) -> None:
        """Open nodes, and mark the way to them for a walk that counts only their children."""
        self.opening = True
        self.follow(False)
        for node in ripe:
            self.open(node)
            above = self.parent(node)
            while above:
                self.rows.at[above].state |= ON_PATH
                above = self.parent(above)

    def follow(self, near_opening_type: bool) -> None:
        """A type that is opening joins every open node, not only those on the marked ways."""
        self.followed = OPEN if near_opening_type else OPENING | ON_PATH

    def end_opening(self) -> None:
        self.opening, self.followed = False, OPEN
        for node in range(1, self.size):
            self.rows.at[node].state &= OPEN

    def open(self, node: int) -> None:
        self.rows.at[node].state |= (OPEN | OPENING) if self.opening else OPEN
        self.deepest_open = max(self.deepest_open, self.length(node))

    def catch_up(self, pool: "Nodes") -> list[int]:
        """Link the nodes that the pool has begun to count, and list those that it has opened."""
        lagging = []
        for node in range(1, self.size):
            if not self.twins.at[node]:
                if self._link(pool, node):
                    self.own -= 1
                    self.add(node, 0)
            elif pool.is_open(self.twins.at[node]) and not self.is_open(node):
                lagging.append(node)
        return lagging

    def assume_passed(self, pool: "Nodes") -> None:
        """For a key counted afresh: the pool has its counts, but for those of an opening."""
        for node in range(1, self.size):
            twin = self.twins.at[node]
            if not (twin and pool.opening and pool._is_new(twin)):
                self.passed.at[node] = self.count(node)

    def nbytes(self) -> int:
        shares = self.twins.nbytes() + self.passed.nbytes() + self.keys.nbytes()
        return self.rows.nbytes() + self.slots.nbytes() + shares

    def is_open(self, node: int) -> bool:
        return self._has(node, OPEN)

    def is_opening(self, node: int) -> bool:
        return self._has(node, OPENING)

    def is_followed(self, node: int) -> bool:
        return self._has(node, self.followed)

    def is_frequent(self, node: int) -> bool:
        return bool(self.rows.at[node].is_frequent)

    def parent(self, node: int) -> int:
        return int(self.rows.at[node].parent)

    def type_id(self, node: int) -> int:
        return int(self.rows.at[node].type_id)

    def count(self, node: int) -> int:
        return int(self.rows.at[node].count)

    def length(self, node: int) -> int:
        return int(self.rows.at[node].length)

    def _has(self, node: int, state: int) -> bool:
        return bool(self.rows.at[node].state & state)

    def _is_new(self, node: int) -> bool:
        """Whether it is the opening in hand that first counts a node."""
        parent = self.parent(node)
        front = self.find(0, self.type_id(node))
        return parent != 0 and (self.is_opening(parent) or self.is_opening(front))

    def _pass_on(self, pool: "Nodes", node: int) -> None:
        count, passed, twin = self.count(node), self.passed.at[node], self.twins.at[node]
        if count != passed:
            self.passed.at[node] = count
            pool.add(twin, count - passed)
            pool.keys.at[twin] += (count > 0) - (passed > 0)
            pool.received += 1

    def _slot(self, parent: int, type_id: int) -> int:
        """Where the node is in the hash table, or the free slot where it belongs.

        Each parent has a run of slots, one for each type, so a dense tree has no collisions. In a
        sparse one the runs wrap round and overlap, and a long stride gets clear of them.
        """
        rows, slots = self.rows.at, self.slots.at
        slot: int = (rows[parent].first_slot + type_id) & self.mask
        while True:
            node = slots[slot]
            if node == 0 or (rows[node].type_id == type_id and rows[node].parent == parent):
                return slot
            slot = (slot + (parent * 1540483477 >> 7 | 1)) & self.mask

    def _create(self, parent: int, type_id: int) -> int:
        node, length = self.size, self.length(parent) + 1
        if node == self.rows.size:
            self._make_room(node + node // 2)
        rows = self.rows.at
        rows[node].parent, rows[node].type_id, rows[node].length = parent, type_id, length
        self.size += 1
        self.deepest = max(self.deepest, length)
        self.type_count = max(self.type_count, type_id + 1)
        self._place(node)
        if 3 * self.size > 2 * self.mask:
            self._rehash()
        if self.pool is not None and self._link(self.pool, node):
            # A node that has never occurred has no children to catch up on.
            if self.pool.is_open(self.twins.at[node]):
                self.open(node)
        elif parent:
            self.own += 1
            if self.own > self.limit:
                self.overgrown = self.stopped = True
        return node

    def _make_room(self, size: int) -> None:
        self.rows.resize(size)
        if self.pool is not None:
            self.twins.resize(size)
            self.passed.resize(size)

    def _link(self, pool: "Nodes", node: int) -> bool:
        """Give a node its twin, if the pool counts that episode."""
        parent, type_id = self.parent(node), self.type_id(node)
        above = self.twins.at[parent]
        if parent and not (pool.is_open(above) and pool.is_open(pool.find(0, type_id))):
            return False
        self.twins.at[node] = pool.child(above, type_id)
        if pool.keys is UNUSED:
            pool.keys = Ints()
        if pool.keys.size < pool.size:
            pool.keys.resize(pool.rows.size)
        self.stopped |= pool.overgrown
        return True

    def _rehash(self) -> None:
        self.mask = 2 * self.mask + 1
        self.slots = Ints(self.mask + 1)
        self.next_slot = 0
        for node in range(1, self.size):
            self.rows.at[node].first_slot = 0
            self._place(node)

    def _place(self, node: int) -> None:
        parent = self.parent(node)
        if parent and not self.rows.at[parent].first_slot:
            self.next_slot = (self.next_slot + (self.type_count | 1)) & self.mask
            # A whole turn further on is the same slot, and is never 0.
            self.rows.at[parent].first_slot = self.next_slot + self.slots.size
        self.slots.at[self._slot(parent, self.type_id(node))] = node
