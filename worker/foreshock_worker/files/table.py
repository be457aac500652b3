"""Finds a CSV file's header, its delimiter, and the columns that the settings name."""

import csv
import re
from collections.abc import Iterator
from itertools import islice, repeat
from operator import add
from typing import Any, NamedTuple

from foreshock_worker.errors import UsageError, counted, listed, nearest
from foreshock_worker.files.contents import BYTE_ORDER_MARK, Contents
from foreshock_worker.formats.fields import column_choices, split_condition
from foreshock_worker.formats.layout import Layout
from foreshock_worker.formats.names import FLAGS
from foreshock_worker.formats.rejection import LARGEST_MESSAGE_BYTES, Rejection

DELIMITERS = ",;\t|"
LAST_HEADER_LINE = 100


class Header(NamedTuple):
    names: list[str]
    delimiter: str
    lines_above: int
    # A row may leave out its last cells, but not those that the settings name.
    fewest_cells: int = 0

    def column(self, name: str) -> int | None:
        """The column of that name. Failing that, `Device ID` will do for `device_id`."""
        matches = [index for index, each in enumerate(self.names) if each == name] or [
            index for index, each in enumerate(self.names) if _plain(each) == _plain(name) != ""
        ]
        if len(matches) > 1:
            raise UsageError(f"{len(matches)} columns are named {name!r}; rename all but one")
        return matches[0] if matches else None

    def reach(self, expression: str) -> int:
        """How many cells a row needs to hold the field: 0 if there are no columns for it."""
        choices = column_choices(expression, self.column)
        return min((max(indexes) + 1 for indexes in choices), default=0)

    def check_width(self, row: list[str]) -> None:
        width = len(self.names)
        if len(row) < self.fewest_cells or "".join(row[width:]).strip():
            raise Rejection("malformed", f"{counted(len(row), 'cell')}, but the header has {width}")

    def is_repeated_by(self, row: list[str]) -> bool:
        """Files that were joined with `cat` have a header each."""
        return _names(row) == self.names

    def rows(self, contents: Contents) -> Any:
        """The rows under the header. Only a CSV reader has `line_num`, and needs it."""
        lines = islice(contents.lines(), self.lines_above, None)
        if '"' in contents.text or f"{self.delimiter} " in contents.text:
            rows = _reader(lines, self.delimiter)
        else:  # The same rows, in half the time.
            rows = map(str.split, lines, repeat(self.delimiter))
        next(rows)
        return rows


def find_header(contents: Contents, layout: Layout) -> Header:
    """The first row that has the columns. Whatever is above it is a title."""
    needed = _needed(layout)
    candidates = []
    for header in _candidates(list(islice(contents.lines(), LAST_HEADER_LINE))):
        reaches = [header.reach(expression) for expression, _ in needed]
        if all(reaches):
            return header._replace(fewest_cells=max(reaches))
        found = sum(map(bool, reaches))
        candidates.append((len(header.names) > 1, found, sum(map(bool, header.names)), header))
    if not candidates:
        raise UsageError(f"there is no header in the first {LAST_HEADER_LINE} lines")
    raise UsageError(_advice(max(candidates, key=lambda each: each[:3])[3], needed))


def _candidates(lines: list[str]) -> Iterator[Header]:
    for above in range(len(lines)):
        headers = []
        for delimiter in DELIMITERS:
            try:
                row = next(_reader(iter(lines[above:]), delimiter))
            except csv.Error:
                continue
            if any(names := _names(row)):
                headers.append(Header(names, delimiter, above))
        yield from sorted(headers, key=lambda header: -len(header.names))


def _reader(lines: Iterator[str], delimiter: str) -> Any:
    csv.field_size_limit(LARGEST_MESSAGE_BYTES)
    ended = map(add, lines, repeat("\n"))
    # Strict, or a stray quote would swallow the rows after it.
    return csv.reader(ended, delimiter=delimiter, skipinitialspace=True, strict=True)


def _names(row: list[str]) -> list[str]:
    return [cell.removeprefix(BYTE_ORDER_MARK).strip() for cell in row]


def _plain(name: str) -> str:
    return re.sub(r"[\W_]+", "", name).casefold()


def _needed(layout: Layout) -> list[tuple[str, str]]:
    """Each field that must be a column, with the setting that names it."""
    key = None if layout.key_is_default else layout.key
    roles = {"type": layout.type, "time": layout.time, "key": key, "pool": layout.pool}
    return [
        *((expression, FLAGS[role]) for role, expression in roles.items() if expression),
        *((split_condition(condition)[0], "--where") for condition in layout.where),
        *((threshold.field, "a threshold's field") for threshold in layout.input.thresholds),
    ]


def _advice(header: Header, needed: list[tuple[str, str]]) -> str:
    names = [name for name in header.names if name]
    lacking = []
    for expression, flag in needed:
        if not header.reach(expression):
            guess = nearest(expression, names, 0.75)
            hint = f"{flag} {guess!r}?" if guess else f"name one with {flag}"
            lacking.append(f"no column {expression!r} ({hint})")
    where = f"line {header.lines_above + 1}"
    return f"{' and '.join(lacking)}; the columns on {where} are {listed(names)}"
