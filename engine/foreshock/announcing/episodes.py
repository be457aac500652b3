"""Compares a subject's frequent episodes with those announced, for trees of either order."""

from foreshock.announcing.recorder import Recorder, stamped
from foreshock.records import AnyFinding
from foreshock.sharing import shared
from foreshock.signature import Names
from foreshock.subjects.subject import Subject
from foreshock.trees.tree import Tree, far_apart

Live = dict[Names, tuple[int, int | None]]


class Announcer:
    """Tells of one tree's episodes, and keeps `live` and the tree's `told` in step with that."""

    def __init__(
        self, subject: Subject, tree: Tree, now_ms: int | None, changes: list[AnyFinding]
    ) -> None:
        self.subject = subject
        self.tree = tree
        self.live = subject.episodes.setdefault(tree.order, {})
        self.records = Recorder(subject)
        self.now_ms = now_ms
        self.changes = changes

    def compare_all(self) -> None:
        listed = _listed(self.subject, self.tree, self.live)
        for names in [names for names in self.live if names not in listed]:
            self._retire(names)
        for names, node in listed.items():
            self._announce(names, node)

    def compare(self, news: list[int]) -> None:
        tree = self.tree
        if len(self.live) + len(news) > tree.budget and 0 in [tree.node_support(n) for n in news]:
            # A retirement makes room for pairs that the budget kept off the list.
            self.compare_all()
            return
        for node in news:
            names = self.subject.alphabet.spell(tree.order, tree.episode(node))
            if not tree.node_support(node):
                tree.nodes.tell(node, 0)
                if names in self.live:
                    self._retire(names)
            elif len(self.live) < tree.budget or len(names) == 1 or names in self.live:
                self._announce(names, node)

    def _announce(self, names: Names, node: int) -> None:
        support = self.tree.node_support(node)
        told, announced_at = self.live.get(names) or (0, self.now_ms)
        if far_apart(support, told):
            record = _record(self.records, "updated" if told else "new", self.tree, names, node)
            self.changes.append(stamped(record, announced_at, None))
            self.live[shared(names)] = shared((support, announced_at))
            told = support
        self.tree.nodes.tell(node, told)

    def _retire(self, names: Names) -> None:
        reason = "not_frequent" if self.subject.size() else "aged_out"
        self.changes.append(_retired(self.records, self.tree.order, self.live, names, reason))


def episode_changes(subject: Subject, now_ms: int | None, changes: list[AnyFinding]) -> None:
    for tree in subject.trees:
        news = tree.take_news()
        if news:
            Announcer(subject, tree, now_ms, changes).compare(news)
        elif news is None and (tree.frequent or subject.episodes):
            Announcer(subject, tree, now_ms, changes).compare_all()


def retire_episodes(subject: Subject, order: str, reason: str, changes: list[AnyFinding]) -> None:
    records, live = Recorder(subject), subject.episodes.pop(order)
    for names in list(live):
        changes.append(_retired(records, order, live, names, reason))


def live_episodes(subject: Subject) -> list[AnyFinding]:
    """The episodes that are live or would be, shortest first, with their current supports."""
    records, found = Recorder(subject), []
    for tree in subject.trees:
        listed = _listed(subject, tree, subject.episodes.get(tree.order, {}))
        for names in sorted(sorted(listed), key=len):
            found.append(_record(records, "new", tree, names, listed[names]))
    return found


def _listed(subject: Subject, tree: Tree, live: Live) -> dict[Names, int]:
    """The frequent nodes by name. Past the budget: singles, live pairs, then the strongest."""
    nodes, listed = tree.frequent_nodes(), {}
    if len(nodes) > tree.budget:
        for names in live:
            if node := tree.find(subject.alphabet.read(tree.order, names) or ()):
                listed[names] = node
        ranks = [(tree.nodes.length(node), -tree.node_support(node), node) for node in nodes]
        nodes = [rank[2] for rank in sorted(ranks)]
    for node in nodes:
        if len(listed) >= tree.budget and tree.nodes.length(node) > 1:
            break
        listed[subject.alphabet.spell(tree.order, tree.episode(node))] = node
    return listed


def _record(records: Recorder, change: str, tree: Tree, names: Names, node: int) -> AnyFinding:
    keys = tree.nodes.keys(node) if records.key is None else 1
    return records.episode(change, tree.order, names, tree.node_support(node), keys)


def _retired(records: Recorder, order: str, live: Live, names: Names, reason: str) -> AnyFinding:
    support, announced_at = live.pop(names)
    return stamped(records.episode("retired", order, names, support, 0), announced_at, reason)
