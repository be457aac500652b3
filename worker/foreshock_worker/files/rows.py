"""The loops over a file's lines: CSV rows, JSON Lines and SPMF baskets.

Each hands what it parses to the mapper, and reports a bad row with the line on which it starts.
"""

import csv
from collections.abc import Callable, Iterable
from typing import Any

from foreshock_worker.decoding.events import ONE_SEQUENCE
from foreshock_worker.decoding.mapper import Mapper
from foreshock_worker.decoding.payloads import unparsed
from foreshock_worker.decoding.rejection import Rejection
from foreshock_worker.errors import quoted
from foreshock_worker.files.contents import BYTE_ORDER_MARK
from foreshock_worker.files.table import Header
from foreshock_worker.files.tally import Faults
from foreshock_worker.progress import Progress

LINES_PER_STEP = 1 << 16


def read_rows(rows: Any, header: Header, mapper: Mapper, faults: Faults, shown: Progress) -> None:
    width, above = len(header.names), header.lines_above
    while True:
        done = rows.line_num
        if done % LINES_PER_STEP == 0:
            shown.advance(LINES_PER_STEP)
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
    lines: Iterable[str],
    parse: Callable[[str], Any],
    mapper: Mapper,
    faults: Faults,
    shown: Progress,
) -> None:
    number = 0
    for line in lines:
        number += 1  # noqa: SIM113
        if number % LINES_PER_STEP == 0:
            shown.advance(LINES_PER_STEP)
        faults.line = number
        try:
            mapper.add(parse(line[1:] if line[0] == BYTE_ORDER_MARK else line), None)
        except ValueError as error:
            if line.strip():
                faults.add(unparsed(line, "json", error))
        except Rejection as rejection:
            faults.add(rejection)


class Baskets:
    """Reads SPMF's `1 2|5`, `5#1 2` and bare `1 2`, whose time is the basket's number."""

    def __init__(self) -> None:
        # Numbers go on from file to file, or the files' baskets would be merged.
        self.bare = 0

    def read(self, text: str, mapper: Mapper, faults: Faults) -> None:
        lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
        self.mapper = mapper
        self.names = _item_names(lines) if "@ITEM=" in text else {}
        self.types: dict[str, str] = {}
        self.mark: str | None = None
        for index in range(len(lines)):
            line = lines[index].strip()
            if line and line[0] not in "#%@":
                try:
                    self._add(line)
                except Rejection as rejection:
                    faults.line = index + 1
                    faults.add(rejection)

    def _add(self, line: str) -> None:
        mapper = self.mapper
        mark = "|" if "|" in line else "#" if "#" in line else ""
        if self.mark is None:
            self.mark = mark
        if mark != self.mark:
            raise Rejection("bad_time", "its time is not written as on the first line")
        if mark == "|":
            items, _, time = line.partition("|")
        elif mark == "#":
            time, _, items = line.partition("#")
        else:
            self.bare += 1
            items, time = line, str(self.bare)
        time_ms: object = mapper.times.read(time)
        for name in [self._type(item) for item in items.split()]:
            if name:
                mapper.keys.append(ONE_SEQUENCE)
                mapper.types.append(name)
                mapper.times_ms.append(time_ms)  # type: ignore[arg-type]
            else:
                mapper.ignored += 1

    def _type(self, item: str) -> str:
        name = self.types.get(item)
        if name is None:
            if item in ("-1", "-2") or ":" in item or "|" in item:
                detail = f"{quoted(item)} is of an SPMF format for sequences or utilities"
                raise Rejection("malformed", detail)
            name = self.types[item] = self.mapper.type_name(self.names.get(item, item))
        return name


def _item_names(lines: list[str]) -> dict[str, str]:
    """From `@ITEM=7=name`. Items that share a name keep their numbers too, to stay apart."""
    names: dict[str, str] = {}
    for line in lines:
        if line.startswith("@ITEM="):
            item, _, name = line.removeprefix("@ITEM=").partition("=")
            names[item.strip()] = name.strip() or item.strip()
    uses: dict[str, int] = {}
    for name in names.values():
        uses[name] = uses.get(name, 0) + 1
    return {item: name if uses[name] == 1 else f"{name} ({item})" for item, name in names.items()}
