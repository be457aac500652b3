"""What every episode tree does with its counts: find the frequent nodes, grow, and keep to budget.

After `grow`, every frequent episode of at most `depth` events has a node with its exact support.
That holds because a frequent node is opened: its children are counted once from the history, and
kept up to date from then on. Subclasses say where counts come from.
"""

from foreshock.announcing.recorder import far_apart
from foreshock.episodes.trees.nodes import Nodes
from foreshock.episodes.trees.workspace import Workspace
from foreshock.settings import PARALLEL
from foreshock.signature import TypeIds

# Most nodes are counted only to find that they are not frequent. A tree may have this many for
# each episode that it has room for.
NODES_PER_EPISODE = 16
# What a tree costs apart from its nodes.
TREE_BYTES = 700


class Tree:
    def __init__(self, order: str, work: Workspace, pool: Nodes | None) -> None:
        self.order = order
        self.work = work
        self.min_support = work.min_support
        self.depth = work.longest
        self.most = work.budget
        self.needs_subsets = order == PARALLEL
        # What it has taken of the forest's spare episodes, and how many it could have in all.
        self.surplus = 0
        self.room = work.spare
        self.clear(pool)

    def clear(self, pool: Nodes | None) -> None:
        self.nodes = Nodes(pool, NODES_PER_EPISODE * self.room)
        self.frequent = 0
        # The frequent nodes that have yet to be opened.
        self.ripe: list[int] = []
        # `blocked`: some node has the support, but not the frequent subsets, to be frequent.
        self.blocked = self.rose = self.fell = False
        self.forget_news()

    def allow(self, events: int) -> None:
        """Before it changes: give it room for an episode an event, and for all that is spare."""
        self._set_room(events + self.surplus + max(0, self.work.spare))

    def settle(self, events: int) -> None:
        """After it has changed: take from the spare episodes what it needs, or give them back."""
        surplus = max(0, max(self.frequent, self.nodes.own // NODES_PER_EPISODE) - events)
        self.work.spare += self.surplus - surplus
        self.surplus = surplus

    def forget_news(self) -> None:
        """Have the next `take_news` say that anything may have changed."""
        self.news: list[int] | None = None

    def take_news(self) -> list[int] | None:
        """Nodes that became or ceased to be frequent, or whose support has doubled or halved.

        None means that anything may have changed.
        """
        news, self.news = self.news, []
        if news is None:
            for node in range(1, self.nodes.size):
                self.nodes.rows.at[node].announced = 0
        return news

    def frequent_nodes(self) -> list[int]:
        return [node for node in range(1, self.nodes.size) if self.nodes.is_frequent(node)]

    def episode(self, node: int) -> TypeIds:
        types = []
        while node:
            types.append(self.nodes.type_id(node))
            node = self.nodes.parent(node)
        return tuple(types)

    def node_support(self, node: int) -> int:
        """The support of a frequent node, else 0."""
        return self.nodes.count(node) if self.nodes.is_frequent(node) else 0

    def support(self, episode: TypeIds) -> int:
        """The support of a frequent episode, else 0."""
        node = 0
        for type_id in reversed(episode):
            node = self.nodes.find(node, type_id)
            if not node:
                break
        return self.node_support(node)

    def grow(self) -> None:
        while self.nodes.overgrown or not self.nodes.stopped:
            if self.overflows():
                self.shorten(self.fitting_depth())
            elif self.ripe:
                # Its pool may have had some opened since they ripened.
                ripe = [node for node in self.ripe if not self.nodes.is_open(node)]
                self.ripe = []
                if ripe:
                    self.open(ripe + self.nearly_ripe())
            else:
                break

    def open(self, ripe: list[int]) -> None:
        self.nodes.begin_opening(ripe)
        self.count_children()
        self.nodes.end_opening()

    def overflows(self) -> bool:
        """Judge the nodes whose counts have changed, and say if the tree must be shortened.

        A `count_children` that finds so may stop half way, as `grow` then plants the tree again.
        """
        if self.nodes.overgrown:
            return True
        while node := self.nodes.pop_touched():
            self._judge(node, False)
        while self.fell or (self.rose and self.blocked):
            self._judge_supersets()
        self.rose = False
        return self.frequent > self.budget() and self.depth > 1

    def budget(self) -> int:
        return min(self.most, self.room)

    def fitting_depth(self) -> int:
        """Of a tree that overflows. Single events are counted whatever the budget."""
        by_length = [0] * (min(self.depth, self.nodes.deepest) + 1)
        for node in self.frequent_nodes():
            by_length[self.nodes.length(node)] += 1
        by_length.pop()
        while sum(by_length) > self.budget():
            by_length.pop()
        return max(1, len(by_length) - 1)

    def shorten(self, depth: int) -> None:
        self.depth = depth
        self.work.window.shrink()
        self.replant()

    def tidy(self) -> None:
        """After much has been forgotten: shed the nodes that no longer occur."""
        dead = 0
        for node in range(1, self.nodes.size):
            dead += self.nodes.count(node) == 0
        if 2 * dead > self.nodes.size:
            self.replant()
            self.grow()

    def lengthen(self) -> None:
        """Regain lost levels, if they fit in half the budget, so that the depth does not flap."""
        room, tried = self.room, 0
        self._set_room(room // 2)
        self.most = self.work.budget // 2
        while tried < self.depth < self.work.longest and self._fits():
            tried = self.depth
            self.depth += 1
            self.nodes.touch_all()
            self.grow()
        self._set_room(room)
        self.most = self.work.budget

    def nbytes(self) -> int:
        return TREE_BYTES + self.nodes.nbytes()

    def nearly_ripe(self) -> list[int]:
        """Nodes worth opening early, along with the ripe ones."""
        return []

    def count_children(self) -> None:
        """Count the children of the opening nodes, asking now and then if it `overflows`."""
        raise NotImplementedError

    def replant(self) -> None:
        """Start again from no nodes, and count the single events."""
        raise NotImplementedError

    def _fits(self) -> bool:
        return self.frequent <= self.budget() and self.nodes.own <= self.nodes.limit

    def _set_room(self, room: int) -> None:
        self.room, self.nodes.limit = room, NODES_PER_EPISODE * room

    def _judge(self, node: int, doubt_subsets: bool) -> None:
        rows = self.nodes.rows.at
        count, length, was = rows[node].count, rows[node].length, rows[node].is_frequent
        now = count >= self.min_support and length <= self.depth
        if now and self.needs_subsets and (doubt_subsets or not was):
            now = self._subsets_are_frequent(node, length)
            self.blocked = self.blocked or not now
        if now != was:
            rows[node].is_frequent = now
            self.frequent += 1 if now else -1
            self.rose = self.rose or now
            self.fell = self.fell or (was and self.needs_subsets)
        announced = rows[node].announced
        if self.news is not None and (now != was or (announced and far_apart(count, announced))):
            self.news.append(node)
        if now and length < self.depth and not self.nodes.is_open(node):
            self.ripe.append(node)

    def _judge_supersets(self) -> None:
        """A greedy count can rise when a type is added, so one node's fate can settle others'."""
        fell = self.fell
        self.blocked = self.rose = self.fell = False
        for node in range(1, self.nodes.size):
            enough = self.nodes.count(node) >= self.min_support
            if enough and (fell or not self.nodes.is_frequent(node)):
                self._judge(node, True)

    def _subsets_are_frequent(self, node: int, length: int) -> bool:
        if length == 1:
            return True
        path = self.work.path.at
        for place in range(length - 1, -1, -1):
            path[place] = self.nodes.type_id(node)
            node = self.nodes.parent(node)
        for left_out in range(length):
            subset = 0
            for place in range(length):
                if place != left_out:
                    subset = self.nodes.find(subset, path[place])
                    if not self.nodes.is_frequent(subset):
                        return False
        return True
