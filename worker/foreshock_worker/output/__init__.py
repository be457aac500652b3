"""Writes findings as a table, JSON Lines, CSV or an HTML report. Every format is UTF-8."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import BinaryIO

import orjson

from foreshock.records import Finding
from foreshock_worker.errors import Failure, UsageError
from foreshock_worker.output import csv, table
from foreshock_worker.output.settings import Output


def write_findings(findings: Sequence[Finding], output: Output, kind: str | None = None) -> None:
    """Write a complete list of findings, or of those of one `kind`."""
    with _destination(output) as stream:
        match output.chosen_format:
            case "jsonl":
                stream.writelines(map(_json_line, findings))
            case "csv":
                stream.writelines(map(str.encode, csv.lines(findings)))
            case "html":
                from foreshock_worker.output import report  # Slow to import, and seldom needed.

                stream.write(report.page(findings).encode())
            case _:
                lines = table.lines(findings, _terminal_width(stream), kind)
                stream.writelines(f"{line}\n".encode() for line in lines)


def write_changes(changes: Iterable[Finding], output: Output) -> None:
    """Write each change as soon as it comes, for as long as they come."""
    lines: Iterable[bytes]
    match output.chosen_format:
        case "jsonl":
            lines = map(_json_line, changes)
        case "csv":
            lines = map(str.encode, csv.lines(changes))
        case "table":
            lines = (f"{table.change_line(change)}\n".encode() for change in changes)
        case _:
            raise UsageError("a report cannot follow changes: use --format table, jsonl or csv")
    with _destination(output) as stream:
        for line in lines:
            stream.write(line)
            stream.flush()


def _json_line(finding: Finding) -> bytes:
    return orjson.dumps(finding, option=orjson.OPT_APPEND_NEWLINE)


def _terminal_width(stream: BinaryIO) -> int | None:
    # A terminal that was never given a size reports 0 columns.
    return (os.get_terminal_size(stream.fileno()).columns or 80) if stream.isatty() else None


@contextmanager
def _destination(output: Output) -> Iterator[BinaryIO]:
    if output.output in (None, "-"):
        sys.stdout.flush()
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    try:
        with open(str(output.output), "wb") as stream:
            yield stream
    except (FileNotFoundError, IsADirectoryError, NotADirectoryError, PermissionError) as error:
        raise UsageError(f"output: cannot write {output.output}: {error.strerror}") from None
    except OSError as error:
        raise Failure(f"could not write {output.output}: {error.strerror}") from None
