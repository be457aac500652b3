"""The loops over a file's lines: CSV rows, JSON Lines and SPMF baskets.

Each hands what it parses to the mapper, and reports a bad row with the line on which it starts.
"""

import csv
from collections.abc import Callable, Iterable
from typing import Any

from foreshock_worker.errors import quoted
from foreshock_worker.files.contents import BYTE_ORDER_MARK
from foreshock_worker.files.table import Header
from foreshock_worker.files.tally import Faults
from foreshock_worker.formats.events import ONE_SEQUENCE
from foreshock_worker.formats.mapper import Mapper
from foreshock_worker.formats.payloads import unparsed
from foreshock_worker.formats.rejection import Rejection
from foreshock_worker.formats.times import digits


def read_rows(rows: Any, header: Header, mapper: Mapper, faults: Faults) -> None:
    width, above = len(header.names), header.lines_above
    may_span_lines = hasattr(rows, "line_num")
    done = 0
    while True:
        done = rows.line_num if may_span_lines else done + 1
        try:
            row: Any = next(rows, None)
            if row is None:
                return
            if (row and row[0]) or any(row):
                if len(row) != width:
                    header.check_width(row)
                mapper.add_item(row, row, None)
        except csv.Error as error:
            faults.line = above + done + 1
            detail = f"bad quoting, read up to line {above + rows.line_num}: {error}"
            faults.add(Rejection("malformed", detail))
        except Rejection as rejection:
            if "".join(row).strip() and not header.is_repeated_by(row):
                faults.line = above + done + 1
                faults.add(rejection)


def read_json_lines(
    lines: Iterable[str], parse: Callable[[str], Any], mapper: Mapper, faults: Faults
) -> None:
    for number, line in enumerate(lines, 1):
        faults.line = number
        try:
            mapper.add(parse(line[1:] if line.startswith(BYTE_ORDER_MARK) else line), None)
        except ValueError as error:
            if line.strip():
                faults.add(unparsed(line, "json", error))
        except Rejection as rejection:
            faults.add(rejection)


class Baskets:
    """Reads SPMF's `1 2|5`, `5#1 2` and bare `1 2`, whose time is the basket's number.

    Items are nearly always small numbers, so lines are read in place and no text is made of them.
    """

    def __init__(self) -> None:
        # Numbers go on from file to file, or the files' baskets would be merged.
        self.bare = 0

    def read(self, text: str, names: dict[str, str], mapper: Mapper, faults: Faults) -> None:
        self.text, self.names, self.mapper = text, names, mapper
        self.numbered: list[str | None] = [None] * min(len(text), 1 << 17)
        self.mark: str | None = None
        start = line = 0
        while start < len(text):
            line += 1
            start = _skip(text, start, len(text), True)
            end, mark_at = start, -1
            while end < len(text) and text[end] != "\n":
                if mark_at < 0 and text[end] in "|#":
                    mark_at = end
                end += 1
            if end > start and text[start] not in "#%@":
                size = len(mapper.keys)
                try:
                    self._add_line(start, mark_at, end)
                except Rejection as rejection:
                    del mapper.keys[size:], mapper.types[size:], mapper.times_ms[size:]
                    faults.line = line
                    faults.add(rejection)
            start = end + 1

    def _add_line(self, start: int, mark_at: int, end: int) -> None:
        mark = "" if mark_at < 0 else "|" if self.text[mark_at] == "|" else "#"
        if self.mark is None:
            self.mark = mark
        if mark != self.mark:
            raise Rejection("bad_time", "its time is not written as on the first line")
        if mark_at < 0:
            self.bare += 1
            self._add_items(start, end, self.mapper.times.read(self.bare))
        elif self.text[mark_at] == "|":
            self._add_items(start, mark_at, self.mapper.times.read_in(self.text, mark_at + 1, end))
        else:
            self._add_items(mark_at + 1, end, self.mapper.times.read_in(self.text, start, mark_at))

    def _add_items(self, start: int, end: int, time_ms: int) -> None:
        mapper = self.mapper
        start = _skip(self.text, start, end, True)
        while start < end:
            stop = _skip(self.text, start, end, False)
            name = self._type(start, stop)
            if name:
                mapper.keys.append(ONE_SEQUENCE)
                mapper.types.append(name)
                mapper.times_ms.append(time_ms)
            else:
                mapper.ignored += 1
            start = _skip(self.text, stop, end, True)

    def _type(self, start: int, end: int) -> str:
        # `007` is not `7`.
        padded = self.text[start] == "0" and end - start > 1
        number = -1 if padded else digits(self.text, start, end)
        is_small = 0 <= number < len(self.numbered)
        name = self.numbered[number] if is_small else None
        if name is None:
            item = self.text[start:end]
            if item in ("-1", "-2") or ":" in item or "|" in item:
                detail = f"{quoted(item)} is of an SPMF format for sequences or utilities"
                raise Rejection("malformed", detail)
            name = self.mapper.type_name(self.names.get(item, item))
            if is_small:
                self.numbered[number] = name
        return name


def _skip(text: str, at: int, end: int, blanks: bool) -> int:
    """Go past the blanks at a place, or past what is not blank."""
    while at < end and (text[at] in " \t") == blanks:
        at += 1
    return at
