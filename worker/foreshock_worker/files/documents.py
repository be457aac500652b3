"""Reads values that are not one to a line: JSON arrays, indented JSON, and msgpack."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any

from foreshock_worker.errors import UsageError
from foreshock_worker.files.tally import Faults
from foreshock_worker.formats.mapper import Mapper
from foreshock_worker.formats.payloads import MSGPACK_LIMITS, unparsed
from foreshock_worker.formats.rejection import Rejection

BLANKS = re.compile(r"[\s\ufeff]*")


def is_one_to_a_line(lines: Iterable[str], parse: Callable[[str], Any]) -> bool:
    """Whether this is JSON Lines, even if its first line was cut short."""
    for line in islice(filter(str.strip, lines), 2):
        try:
            return type(parse(line)) in (dict, list)
        except ValueError:
            if line.lstrip().startswith("[") or line.rstrip().endswith(("[", "{")):
                return False
    return False


def read_values(values: Iterable[tuple[int, Any]], mapper: Mapper, faults: Faults) -> None:
    for faults.line, value in values:
        try:
            mapper.add(value, None)
        except Rejection as rejection:
            faults.add(rejection)


def json_values(text: str) -> Iterator[tuple[int, Any]]:
    """Each value, or each item of an array, with its line. Nothing is safe after bad syntax."""
    parse = json.JSONDecoder().raw_decode
    line, counted_to, in_array = 1, 0, False
    at = _past_blanks(text, 0)
    while at < len(text):
        line, counted_to = line + text.count("\n", counted_to, at), at
        if text[at] in (",]" if in_array else "["):
            in_array, at = text[at] != "]", at + 1
        else:
            try:
                value, at = parse(text, at)
            except (ValueError, RecursionError) as error:
                detail = unparsed(text, "json", error).detail
                raise UsageError(f"line {getattr(error, 'lineno', line)}: {detail}") from None
            yield line, value
        at = _past_blanks(text, at)
    if in_array:
        raise UsageError(f"line {line}: the array does not end; is the file cut short?")


def _past_blanks(text: str, at: int) -> int:
    blanks = BLANKS.match(text, at)
    return blanks.end() if blanks else at


def msgpack_values(data: bytes) -> Iterator[tuple[int, Any]]:
    """Each value with its number."""
    import msgpack

    unpacker = msgpack.Unpacker(max_buffer_size=len(data), **MSGPACK_LIMITS)
    unpacker.feed(data)
    number = end = 0
    try:
        for number, value in enumerate(unpacker, 1):
            end = unpacker.tell()
            yield number, value
    except ValueError as error:
        raise UsageError(
            f"record {number + 1}: {unparsed(data, 'msgpack', error).detail}"
        ) from None
    if end < len(data):
        raise UsageError(f"record {number + 1} does not end; is the file cut short?")
