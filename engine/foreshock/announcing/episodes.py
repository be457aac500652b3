"""Compares a subject's frequent episodes with those announced, for trees of either order."""

from foreshock.findings import Finding, Records, stamped
from foreshock.signature import Names
from foreshock.subjects.subject import Subject
from foreshock.trees.tree import Tree, far_apart

Live = dict[Names, tuple[int, int | None]]


def live_episodes(subject: Subject) -> list[Finding]:
    """The episodes that are live or would be, with their current supports."""
    records, found = Records(subject), []
    for tree in subject.trees:
        listed = _listed(subject, tree, subject.episodes.get(tree.order, {}))
        for names, node in sorted(listed.items(), key=lambda item: (len(item[0]), item[0])):
            found.append(_record(records, "new", tree, names, node, None))
    return found


def episode_changes(subject: Subject, now_ms: int | None, changes: list[Finding]) -> None:
    for tree in subject.trees:
        news = tree.take_news()
        if news is not None and not news:
            continue
        live = subject.episodes.setdefault(tree.order, {})
        records, reason = Records(subject), "not_frequent" if subject.size() else "aged_out"
        if news is None or _retirement_makes_room(tree, live, news):
            listed = _listed(subject, tree, live)
            for names in [names for names in live if names not in listed]:
                changes.append(_retire(records, tree.order, live, names, reason))
            for names, node in listed.items():
                _announce(records, tree, live, names, node, now_ms, changes)
            continue
        for node in news:
            names = subject.alphabet.spell(tree.order, tree.episode(node))
            if not tree.node_support(node):
                tree.nodes.tell(node, 0)
                if names in live:
                    changes.append(_retire(records, tree.order, live, names, reason))
            elif len(live) < tree.budget or len(names) == 1 or names in live:
                _announce(records, tree, live, names, node, now_ms, changes)


def retire_episodes(subject: Subject, order: str, reason: str, changes: list[Finding]) -> None:
    records, live = Records(subject), subject.episodes.pop(order)
    changes.extend([_retire(records, order, live, names, reason) for names in list(live)])


def _retirement_makes_room(tree: Tree, live: Live, news: list[int]) -> bool:
    """Whether pairs that the budget kept off the list may now get on it."""
    if len(live) + len(news) <= tree.budget:
        return False
    return not all(map(tree.node_support, news))


def _listed(subject: Subject, tree: Tree, live: Live) -> dict[Names, int]:
    """The frequent nodes by name. Past the budget: singles, live pairs, then the strongest."""
    nodes, spell = tree.frequent_nodes(), subject.alphabet.spell
    if len(nodes) <= tree.budget:
        return {spell(tree.order, tree.episode(node)): node for node in nodes}
    listed = {}
    for names in live:
        if node := tree.find(subject.alphabet.read(tree.order, names) or ()):
            listed[names] = node
    nodes.sort(key=tree.node_support, reverse=True)
    nodes.sort(key=tree.nodes.length)
    for node in nodes:
        if len(listed) >= tree.budget and tree.nodes.length(node) > 1:
            break
        listed[spell(tree.order, tree.episode(node))] = node
    return listed


def _announce(
    records: Records,
    tree: Tree,
    live: Live,
    names: Names,
    node: int,
    now_ms: int | None,
    changes: list[Finding],
) -> None:
    support = tree.node_support(node)
    told, announced_at = live.get(names, (0, now_ms))
    if far_apart(support, told):
        change = "updated" if told else "new"
        changes.append(_record(records, change, tree, names, node, announced_at))
        live[names] = support, announced_at
        told = support
    tree.nodes.tell(node, told)


def _record(
    records: Records, change: str, tree: Tree, names: Names, node: int, announced_at: int | None
) -> Finding:
    keys = tree.nodes.keys(node) if records.key is None else 1
    return stamped(
        records.episode(change, tree.order, names, tree.node_support(node), keys), announced_at
    )


def _retire(records: Records, order: str, live: Live, names: Names, reason: str) -> Finding:
    support, announced_at = live.pop(names)
    return stamped(records.episode("retired", order, names, support, 0), announced_at, reason)
