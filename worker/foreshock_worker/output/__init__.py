"""Writes records as a table, JSON Lines, CSV or an HTML report. Every format is UTF-8."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from typing import BinaryIO

import orjson

from foreshock.records import Finding
from foreshock_worker.errors import Failure, UsageError
from foreshock_worker.kinds import FINDINGS, Kinds
from foreshock_worker.output import csv, table
from foreshock_worker.output.settings import Output


def write_findings(
    findings: Sequence[Finding], output: Output, kinds: Kinds = FINDINGS, advice: Sequence[str] = ()
) -> None:
    """Write a complete list of findings. A report with no rules shows the `advice`."""
    if output.chosen_format == "html":
        from foreshock_worker.web import report  # Slow to import, and seldom needed.

        write_lines([report.page(findings, advice)], output.output)
    else:
        write_records(findings, output, kinds)


def write_records(records: Sequence[Finding], output: Output, kinds: Kinds) -> None:
    """Write a complete list of records of these kinds, as a table, JSON Lines or CSV."""
    if output.chosen_format == "html":
        raise UsageError("this has no report: use --format table, jsonl or csv, or foreshock serve")
    with _destination(output.output) as stream:
        if output.chosen_format == "table":
            lines = table.lines(records, _terminal_width(stream), kinds)
            stream.writelines(map(_text_line, lines))
        else:
            stream.writelines(_lines(records, output, kinds))


def write_changes(changes: Iterable[Finding], output: Output, kinds: Kinds = FINDINGS) -> None:
    """Write each change as soon as it comes, for as long as they come."""
    if output.chosen_format == "html":
        raise UsageError("a report cannot follow changes: use --format table, jsonl or csv")
    with _destination(output.output) as stream:
        for line in _lines(changes, output, kinds):
            stream.write(line)
            stream.flush()


def write_events(events: Iterable[dict[str, str]], output: Output) -> None:
    """Write events in the plain shape: JSON Lines, unless CSV is asked for. `mine` reads both."""
    if output.format in ("table", "html") or output.chosen_format == "html":
        raise UsageError("format: events are written as jsonl or csv")
    # Reading the first is what may fail, and then an earlier file of that name stays.
    first = list(islice(events := iter(events), 1))
    with _destination(output.output) as stream:
        if output.chosen_format == "csv":
            columns = list(first[0]) if first else ["key", "type", "time"]
            stream.writelines(map(str.encode, csv.flat_lines(chain(first, events), columns)))
        else:
            stream.writelines(map(_json_line, chain(first, events)))


def write_lines(lines: Iterable[str], path: str | None) -> None:
    with _destination(path) as stream:
        stream.writelines(map(_text_line, lines))


def _lines(records: Iterable[Finding], output: Output, kinds: Kinds) -> Iterator[bytes]:
    """One for each record, made as it is asked for."""
    match output.chosen_format:
        case "jsonl":
            return map(_json_line, records)
        case "csv":
            return map(str.encode, csv.lines(records, kinds))
        case _:
            return map(_text_line, map(table.change_line, records))


def _json_line(record: Finding) -> bytes:
    return orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE)


def _text_line(line: str) -> bytes:
    return f"{line}\n".encode()


def _terminal_width(stream: BinaryIO) -> int | None:
    # A terminal that was never given a size reports 0 columns.
    return (os.get_terminal_size(stream.fileno()).columns or 80) if stream.isatty() else None


@contextmanager
def _destination(path: str | None) -> Iterator[BinaryIO]:
    if path is None or path == "-":
        sys.stdout.flush()
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    try:
        with open(path, "wb") as stream:
            yield stream
    except (FileNotFoundError, IsADirectoryError, NotADirectoryError, PermissionError) as error:
        raise UsageError(f"output: cannot write {path}: {error.strerror}") from None
    except OSError as error:
        raise Failure(f"could not write {path}: {error.strerror}") from None
