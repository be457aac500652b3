"""Lays records out in columns, for a pipe or for a terminal of some width."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from foreshock.records import Finding
from foreshock_worker.errors import counted, printable

GAP = "  "
# A longer cell pushes its own row aside, not every row.
WIDEST_COLUMN = 80
TO_SEE_ALL = "To see all, pipe this or use --output."


class Column(NamedTuple):
    """A column whose cells are all empty is left out."""

    title: str
    cell: Callable[[Finding], str]
    is_number: bool = False


class Row(NamedTuple):
    """A record, and those that are folded under it because they say the same."""

    record: Finding
    copies: Sequence[Finding] = ()


class Section(NamedTuple):
    """How the records of one kind are listed. Where no layout fits, each takes two lines."""

    kind: str
    rows: Callable[[Sequence[Finding]], list[Row]]
    layouts: tuple[tuple[Column, ...], ...]  # widest first
    headline: Callable[[Finding], str]
    in_brief: Callable[[Finding], str]
    most_on_terminal: int = 40


def section_lines(
    section: Section,
    records: Sequence[Finding],
    terminal_width: int | None,
    to_see_all: str = TO_SEE_ALL,
) -> Iterator[str]:
    rows = section.rows([record for record in records if record["kind"] == section.kind])
    if not rows:
        yield f"No {section.kind}s."
        return
    shown = rows[: section.most_on_terminal] if terminal_width else rows
    folded = sum(len(row.copies) for row in rows)
    yield counted(len(rows), section.kind) + (f", and {folded:,} folded under them" * bool(folded))
    yield ""
    yield from _fitted(section, shown, terminal_width)
    if len(shown) < len(rows):
        yield f"… and {len(rows) - len(shown):,} more. {to_see_all}"


def grid(columns: Sequence[Column], records: Sequence[Finding]) -> list[str]:
    """A line of titles, and then one line for each record."""
    cells = {column: [printable(column.cell(each)) for each in records] for column in columns}
    padded = [_padded(column, own) for column, own in cells.items() if any(own)]
    return [GAP.join(row).rstrip() for row in zip(*padded, strict=True)]


def _fitted(section: Section, rows: Sequence[Row], width: int | None) -> Iterator[str]:
    """Names are never cut short."""
    records = [row.record for row in rows]
    for columns in section.layouts:
        lines = grid(columns, records)
        if width is None or max(map(_width, lines)) <= width:
            yield lines[0]
            entries = [[line] for line in lines[1:]]
            break
    else:
        entries = [[section.headline(each), f"    {section.in_brief(each)}"] for each in records]
    for entry, row in zip(entries, rows, strict=True):
        yield from map(printable, entry)
        if row.copies:
            yield _copies_line(row.copies, width)


def _copies_line(copies: Sequence[Finding], width: int | None) -> str:
    """A pipe gets every key, so that a search for one still finds its rules."""
    line = f"    also learnt on {counted(len(copies), 'key')}: "
    keys = [printable(copy["key"]) for copy in copies]
    if width is None or _width(line + ", ".join(keys)) <= width:
        return line + ", ".join(keys)
    for key in keys:
        if _width(f"{line}{key}, …") > width:
            break
        line += f"{key}, "
    return line + "…"


def _padded(column: Column, own: list[str]) -> list[str]:
    cells = [column.title, *own]
    widths = [_width(cell) for cell in cells]
    widest = max(width for width in widths if width <= WIDEST_COLUMN)
    pairs = zip(cells, widths, strict=True)
    if column.is_number:
        return [" " * (widest - width) + cell for cell, width in pairs]
    return [cell + " " * (widest - width) for cell, width in pairs]


def _width(text: str) -> int:
    """Terminal columns: a Chinese character takes two, and an accent none."""
    if text.replace("→", "").replace("⇒", "").replace("…", "").isascii():
        return len(text)
    from wcwidth import wcswidth  # Slow to import, and few names need it.

    return wcswidth(text)
