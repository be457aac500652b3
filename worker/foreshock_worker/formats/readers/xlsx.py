"""Excel workbooks. Every sheet that has the columns is read, as a table of text."""

import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, time
from itertools import chain, islice
from typing import Any, BinaryIO

import openpyxl

from foreshock_worker.errors import UsageError, printable
from foreshock_worker.formats.protocol import File, Format, Mappers, read_rows
from foreshock_worker.formats.readers.header import (
    LAST_HEADER_LINE,
    Header,
    NoHeader,
    find_header,
    names_in,
)
from foreshock_worker.formats.rejection import FREE_BYTES, MOST_EXPANSION
from foreshock_worker.formats.sink import Sink

# Excel's own limit. A row may claim any number, and those before it would be counted through.
MOST_ROWS = 2**20


class Xlsx(Format):
    def read(self, file: File, mappers: Mappers, sink: Sink) -> None:
        with _library():
            _refuse_if_huge(file.binary())
            sheets = openpyxl.load_workbook(
                file.binary(), read_only=True, data_only=True
            ).worksheets
        refusals = []
        for sheet in sheets:
            rows = _rows(sheet)
            head = list(islice(rows, LAST_HEADER_LINE))
            candidates = (Header(names_in(row), at) for at, row in enumerate(head) if any(row))
            try:
                header = find_header(candidates, self.shape)
            except NoHeader as refusal:
                refusals.append(refusal)
            else:
                sink.part = sheet.title if len(sheets) > 1 else ""
                below = chain(head[header.lines_above + 1 :], rows)
                read_rows(_fitted(below, len(header.names)), header, mappers(header), sink)
        if refusals and len(refusals) == len(sheets):
            raise refusals[0]


@contextmanager
def _library() -> Iterator[None]:
    """openpyxl warns of styles that it drops, and meets damage with errors of every kind."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except UsageError:
        raise
    except Exception as error:
        cause = printable(str(error)[:200])
        raise UsageError(f"not a workbook ({cause}); unpack it, or save it as CSV") from None


def _refuse_if_huge(stream: BinaryIO) -> None:
    """zipfile never gives more than the size that a part states."""
    for part in zipfile.ZipFile(stream).infolist():
        if part.file_size > max(FREE_BYTES, MOST_EXPANSION * part.compress_size):
            raise UsageError(f"it expands over {MOST_EXPANSION} times, which is the limit")


def _rows(sheet: Any) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # Some programs state them wrongly, which would hide rows.
    rows = islice(sheet.iter_rows(values_only=True), MOST_ROWS)
    while True:
        with _library():
            some = list(islice(rows, 100))
        if not some:
            return
        yield from (list(map(_text, row)) for row in some)


def _fitted(rows: Iterator[list[str]], width: int) -> Iterator[list[str]]:
    """Cells cannot shift in a sheet, so a note beside the table is no fault."""
    return ((row + [""] * width)[:width] for row in rows)


def _text(cell: Any) -> str:
    """A date's cell holds its midnight, which would be in the way of a time in the next."""
    if isinstance(cell, datetime) and cell.time() == time():
        return str(cell.date())
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return "" if cell is None else str(cell)
