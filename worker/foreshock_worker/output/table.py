"""Findings as text to read: rules, then episodes.

A file or a pipe gets every finding, one to a line. A terminal gets the strongest, fitted to its
width, so that the rules are still in sight when the output ends.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from foreshock.records import Finding
from foreshock_worker.errors import counted, printable
from foreshock_worker.output import wording

GAP = "  "
LEGEND = "a → b: in that order   a + b: in any order   ⇒: is followed by"


class Column(NamedTuple):
    title: str
    cell: Callable[[Finding], str]
    is_number: bool = False


class Section(NamedTuple):
    noun: str
    rank: Callable[[Sequence[Finding]], list[Finding]]
    layouts: tuple[tuple[Column, ...], ...]  # widest first
    in_brief: Callable[[Finding], str]
    most_on_terminal: int


def _rule_in_brief(rule: Finding) -> str:
    return (
        f"{rule['support']:,} of {rule['antecedent_support']:,} "
        f"({wording.percent(rule['confidence'])}), lift {wording.lift(rule)}, "
        f"{wording.lead_time(rule)} later, {rule['order']}"
    )


def _episode_in_brief(episode: Finding) -> str:
    return f"{counted(episode['support'], 'time')}, {episode['order']}"


def _place(finding: Finding) -> str:
    size = f" ({counted(finding['keys'], 'key')})" if finding["key"] is None else ""
    return printable(wording.place(finding)) + size


def _pattern(finding: Finding) -> str:
    return printable(wording.pattern(finding))


KEY = Column("KEY", _place)
ORDER = Column("ORDER", lambda finding: str(finding["order"]))
SUPPORT = Column("SUPPORT", lambda finding: f"{finding['support']:,}", is_number=True)
SEEN = SUPPORT._replace(title="SEEN")
RULE = Column("RULE", _pattern)
CONFIDENCE = Column("CONFIDENCE", lambda rule: wording.percent(rule["confidence"]), is_number=True)
LIFT = Column("LIFT", wording.lift, is_number=True)
MEDIAN_LEAD = Column("LEAD", wording.median_lead_time, is_number=True)
RULES = Section(
    "rule",
    wording.ranked_rules,
    (
        (KEY, RULE, SUPPORT, CONFIDENCE, LIFT, Column("LEAD TIME", wording.lead_time), ORDER),
        (KEY, RULE, SUPPORT, CONFIDENCE, LIFT, MEDIAN_LEAD, ORDER),
        (KEY, RULE, SEEN, CONFIDENCE._replace(title="CONF"), MEDIAN_LEAD, ORDER),
    ),
    _rule_in_brief,
    most_on_terminal=40,
)
EPISODES = Section(
    "episode",
    wording.ranked_episodes,
    ((KEY, Column("EPISODE", _pattern), SUPPORT, ORDER),),
    _episode_in_brief,
    most_on_terminal=10,
)


def lines(
    findings: Sequence[Finding], terminal_width: int | None, kind: str | None = None
) -> Iterator[str]:
    """If only one `kind` was asked for, the other is not said to be absent."""
    if kind != "episode":
        yield from section_lines(RULES, findings, terminal_width)
    if kind is None:
        yield ""
    if kind != "rule":
        yield from section_lines(EPISODES, findings, terminal_width)
    if findings:
        yield ""
        yield LEGEND


def section_lines(
    section: Section,
    findings: Sequence[Finding],
    terminal_width: int | None,
    to_see_all: str = "To see all, pipe this or use --output.",
) -> Iterator[str]:
    ranked = section.rank(findings)
    if not ranked:
        yield f"No {section.noun}s."
        return
    shown = ranked[: section.most_on_terminal] if terminal_width else ranked
    yield counted(len(ranked), section.noun)
    yield ""
    yield from _fitted(section, shown, terminal_width)
    if len(shown) < len(ranked):
        yield f"… and {len(ranked) - len(shown):,} more. {to_see_all}"


def change_line(change: Finding) -> str:
    """One line for a finding that is new, updated or retired."""
    section = RULES if change["kind"] == "rule" else EPISODES
    detail = change.get("reason") or section.in_brief(change)
    cells = (f"{change['change']:7} {section.noun:7}", _place(change), _pattern(change), detail)
    return printable(GAP.join(cells))


def _fitted(section: Section, findings: Sequence[Finding], width: int | None) -> list[str]:
    """Names are never cut short. Where no grid fits, the figures go on a line of their own."""
    for columns in section.layouts:
        grid = _grid(columns, findings)
        if width is None or max(map(_width, grid)) <= width:
            return grid
    rows = []
    for finding in findings:
        rows += [f"{_place(finding)}{GAP}{_pattern(finding)}", f"    {section.in_brief(finding)}"]
    return rows


def _grid(columns: Sequence[Column], findings: Sequence[Finding]) -> list[str]:
    padded = [_padded(column, findings) for column in columns]
    return [GAP.join(row).rstrip() for row in zip(*padded, strict=True)]


def _padded(column: Column, findings: Sequence[Finding]) -> list[str]:
    cells = [column.title, *map(column.cell, findings)]
    widths = [_width(cell) for cell in cells]
    # One very long name pushes its own row aside, not every row.
    widest = max(width for width in widths if width <= 80)
    pairs = zip(cells, widths, strict=True)
    if column.is_number:
        return [" " * (widest - width) + cell for cell, width in pairs]
    return [cell + " " * (widest - width) for cell, width in pairs]


def _width(text: str) -> int:
    """Terminal columns: a Chinese character takes two, and an accent none."""
    if text.replace("→", "").replace("⇒", "").isascii():
        return len(text)
    from wcwidth import wcswidth  # Slow to import, and few names need it.

    return wcswidth(text)
