"""Finds a table's header, and the columns that the settings name. CSV and workbooks share it."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from foreshock_worker.errors import UsageError, counted, listed, nearest
from foreshock_worker.formats.fields import column_choices, split_condition
from foreshock_worker.formats.names import FLAGS
from foreshock_worker.formats.rejection import Rejection
from foreshock_worker.formats.shape import Shape
from foreshock_worker.formats.spelling import as_it_looks

LAST_HEADER_LINE = 100
# WinCC ends an export with a row that counts the others.
FOOTER = "$RT_COUNT$"


class NoHeader(UsageError):
    """No row has the columns that the settings name."""


class Header(NamedTuple):
    names: list[str]
    lines_above: int
    delimiter: str = ","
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
        return min((max(each)[0] + 1 for each in choices), default=0)

    def named(self, row: list[str]) -> dict[str, str]:
        return dict(zip(self.names, row, strict=False))

    def check_width(self, row: list[str]) -> None:
        width = len(self.names)
        if len(row) < self.fewest_cells or "".join(row[width:]).strip():
            raise Rejection("malformed", f"{counted(len(row), 'cell')}, but the header has {width}")

    def is_filler(self, row: list[str]) -> bool:
        """Whether a row was never meant as a record. Files joined with `cat` have a header each."""
        cells = names_in(row)
        is_header = len(cells) > 1 and cells == self.names[: len(cells)]
        return not any(cells) or is_header or cells[0] == FOOTER


def names_in(row: list[str]) -> list[str]:
    return list(map(as_it_looks, row))


def find_header(candidates: Iterable[Header], shape: Shape) -> Header:
    """The first that has the columns. Whatever is above it is a title."""
    needed = _needed(shape)
    misses = []
    for header in candidates:
        reaches = [header.reach(expression) for expression, _ in needed]
        if all(reaches):
            return header._replace(fewest_cells=max(reaches))
        found = sum(map(bool, reaches))
        misses.append((len(header.names) > 1, found, sum(map(bool, header.names)), header))
    if not misses:
        raise NoHeader(f"there is no header in the first {LAST_HEADER_LINE} lines")
    raise NoHeader(_advice(max(misses, key=lambda each: each[:3])[3], needed))


def _plain(name: str) -> str:
    return re.sub(r"[\W_]+", "", as_it_looks(name)).casefold()


def _needed(shape: Shape) -> list[tuple[str, str]]:
    """Each field that must be a column, with the setting that names it."""
    key = None if shape.key_is_optional else shape.key
    roles = {"type": shape.type, "time": shape.time, "key": key, "pool": shape.pool}
    return [
        *((expression, FLAGS[role]) for role, expression in roles.items() if expression),
        *((split_condition(condition)[0], "--where") for condition in shape.where),
        *((threshold.field, "a threshold's field") for threshold in shape.input.thresholds),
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
