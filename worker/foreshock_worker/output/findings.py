"""The tables of rules, groups and episodes."""

from collections import defaultdict
from collections.abc import Sequence

from foreshock.records import Finding
from foreshock_worker.errors import counted
from foreshock_worker.output import wording
from foreshock_worker.output.grid import GAP, Column, Row, Section


def _folded(ranked: Sequence[Finding]) -> list[Row]:
    """A pool's finding stands for the same one on each of the pool's keys."""

    def identity(finding: Finding) -> tuple[object, ...]:
        types = (tuple(finding.get(side, ())) for side in ("antecedent", "consequent", "events"))
        # Under `--pool all`, a key's own findings name no pool.
        return finding.get("pool", "all"), finding["order"], finding.get("scope"), *types

    pooled = {identity(finding) for finding in ranked if finding["key"] is None}
    copies: dict[tuple[object, ...], list[Finding]] = defaultdict(list)
    rows = []
    for finding in ranked:
        if finding["key"] is None:
            rows.append(Row(finding, copies[identity(finding)]))
        elif pooled and identity(finding) in pooled:
            copies[identity(finding)].append(finding)
        else:
            rows.append(Row(finding))
    return rows


def _place(finding: Finding) -> str:
    size = f" ({counted(finding['keys'], 'key')})" if finding["key"] is None else ""
    return wording.place(finding) + size


def _pattern(finding: Finding) -> str:
    via = f" via {wording.via(finding)}" if "via" in finding else ""
    return wording.pattern(finding) + via


def _order(finding: Finding) -> str:
    """A single event has none."""
    return "" if len(finding.get("events", ())) == 1 else str(finding["order"])


def _headline(finding: Finding) -> str:
    return _place(finding) + GAP + _pattern(finding)


def _rule_in_brief(rule: Finding) -> str:
    return (
        f"{rule['support']:,} of {rule['antecedent_support']:,} "
        f"({wording.percent(rule['confidence'])}), lift {wording.lift(rule)}, "
        f"{wording.lead_time(rule)} later, {rule['order']}"
    )


def _group_in_brief(group: Finding) -> str:
    return (
        f"{counted(group['support'], 'time')}, lift {wording.lift(group)}, {wording.spread(group)}"
    )


def _episode_in_brief(episode: Finding) -> str:
    return ", ".join(filter(None, [counted(episode["support"], "time"), _order(episode)]))


KEY = Column("KEY", _place)
ORDER = Column("ORDER", _order)
SUPPORT = Column("SUPPORT", lambda finding: f"{finding['support']:,}", is_number=True)
RULE = Column("RULE", _pattern)
CONFIDENCE = Column("CONFIDENCE", lambda rule: wording.percent(rule["confidence"]), is_number=True)
LIFT = Column("LIFT", wording.lift, is_number=True)
LEAD_TIME = Column("LEAD TIME", wording.lead_time)
MEDIAN_LEAD = Column("LEAD", wording.median_lead_time, is_number=True)
WINDOW = Column("WINDOW", wording.window)

RULES = Section(
    "rule",
    lambda rules: _folded(wording.ranked_rules(rules)),
    (
        (KEY, RULE, SUPPORT, CONFIDENCE, LIFT, LEAD_TIME, WINDOW, ORDER),
        (KEY, RULE, SUPPORT, CONFIDENCE, LIFT, MEDIAN_LEAD, WINDOW, ORDER),
        (KEY, RULE, SUPPORT, CONFIDENCE, LIFT, MEDIAN_LEAD, ORDER),
        (
            *(KEY, RULE, SUPPORT._replace(title="SEEN"), CONFIDENCE._replace(title="CONF")),
            *(MEDIAN_LEAD, ORDER),
        ),
    ),
    _headline,
    _rule_in_brief,
)
GROUPS = Section(
    "group",
    lambda groups: _folded(wording.ranked_groups(groups)),
    ((KEY, Column("GROUP", _pattern), SUPPORT, LIFT, Column("TOGETHER", wording.spread)),),
    _headline,
    _group_in_brief,
    most_on_terminal=10,
)
EPISODES = Section(
    "episode",
    lambda episodes: [Row(episode) for episode in wording.ranked_episodes(episodes)],
    ((KEY, Column("EPISODE", _pattern), SUPPORT, ORDER),),
    _headline,
    _episode_in_brief,
    most_on_terminal=10,
)
