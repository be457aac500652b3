"""JSON: a message, or a file with one value a line, an array, or indented values.

A message may be in Kafka Connect's envelope, or be framed for a Schema Registry.
"""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

import orjson

from foreshock_worker.errors import UsageError
from foreshock_worker.formats.protocol import File, Format, Mappers, read_documents
from foreshock_worker.formats.rejection import LARGEST_RECORD_BYTES, MOST_VALUES, Rejection
from foreshock_worker.formats.schemas.json import loads, without_envelope
from foreshock_worker.formats.shape import Shape
from foreshock_worker.formats.sink import Sink
from foreshock_worker.formats.unparsed import unparsed

BLANKS = re.compile(r"[\s\ufeff]*")
# A value that fails this near the end of the text read so far may only be cut short.
LONGEST_TOKEN = 16

fast_loads = orjson.loads


class Json(Format):
    def __init__(self, shape: Shape) -> None:
        super().__init__(shape)
        self.framing: Any = None

    def parse(self, payload: Any, message: Any) -> Any:
        if message is None and len(payload) > MOST_VALUES:
            _refuse_if_huge(payload)
        try:
            document = fast_loads(payload)
        except ValueError:
            document = self._unusual(payload, message)
        return self.opened(document)

    def opened(self, document: Any) -> Any:
        """The document as fields are looked up in it. A sender's own format rearranges it."""
        if type(document) is dict and len(document) == 2:
            return without_envelope(document, True)
        return document

    def _unusual(self, payload: Any, message: Any) -> Any:
        if type(payload) is str:  # Files that were joined with `cat` have a byte-order mark each.
            return loads(payload.removeprefix("\ufeff"))
        if self.framing is None:
            from foreshock_worker.formats.schemas.framing import VALUE_HEADER, Framing

            self.framing = Framing(self.shape.input, VALUE_HEADER)
        if self.framing.frames(payload, message):
            return self.framing.parse(payload, message)
        return loads(payload)

    def read(self, file: File, mappers: Mappers, sink: Sink) -> None:
        if _is_one_to_a_line(next(file.text(), "")):
            self.read_payloads(file.lines(), mappers(), sink)
        else:
            read_documents(self._opened_values(file), mappers(), sink)

    def _opened_values(self, file: File) -> Iterator[tuple[int, Any]]:
        for line, value in _Values(file.text()):
            yield line, self.opened(value)


def _refuse_if_huge(text: str) -> None:
    if len(text) > LARGEST_RECORD_BYTES or text.count(",") > MOST_VALUES:
        limits = f"{LARGEST_RECORD_BYTES >> 20} MiB or {MOST_VALUES:,} values"
        raise UsageError(f"a JSON value is over the limit of {limits}; write one event a line")


def _is_one_to_a_line(head: str) -> bool:
    """Whether a file is JSON Lines, even if its first line was cut short."""
    for line in islice(filter(str.strip, head.split("\n")), 2):
        try:
            return type(loads(line)) in (dict, list, type(None))
        except Rejection:
            if line.lstrip().startswith("[") or line.rstrip().endswith(("[", "{")):
                return False
    return False


class _Values:
    """Each value, or each item of an array, with its line. Nothing is safe after bad syntax.

    Only the value at hand is held, so an array can be of any length.
    """

    def __init__(self, pieces: Iterator[str]) -> None:
        import json

        self._decode = json.JSONDecoder().raw_decode
        self._pieces = pieces
        self._text, self._at, self._line = "", 0, 1

    def __iter__(self) -> Iterator[tuple[int, Any]]:
        in_array = False
        while mark := self._next_mark():
            if mark in (",]" if in_array else "["):
                in_array, self._at = mark != "]", self._at + 1
            else:
                yield self._line, self._value()
        if in_array:
            raise UsageError(f"line {self._line}: the array does not end; is the file cut short?")

    def _next_mark(self) -> str:
        """Go to the next character that is not blank. Empty at the end of the file."""
        while True:
            blanks = BLANKS.match(self._text, self._at)
            self._go_to(blanks.end() if blanks else self._at)
            if self._at < len(self._text) or not self._read_more():
                return self._text[self._at : self._at + 1]

    def _value(self) -> Any:
        while True:
            try:
                value, end = self._decode(self._text, self._at)
            except (ValueError, RecursionError) as error:
                stop = getattr(error, "pos", self._at)
                is_cut = stop > len(self._text) - LONGEST_TOKEN or "Unterminated" in str(error)
                if not (is_cut and self._read_more()):
                    self._go_to(stop)
                    detail = unparsed("", "json", error).detail
                    raise UsageError(f"line {self._line}: {detail}") from None
            else:
                self._go_to(end)
                return value

    def _go_to(self, at: int) -> None:
        self._line += self._text.count("\n", self._at, at)
        self._at = at

    def _read_more(self) -> bool:
        """Double what is left, so that a long value is parsed only a few times."""
        left, more, size = self._text[self._at :], [], 0
        while size <= len(left) and (piece := next(self._pieces, "")):
            more.append(piece)
            size += len(piece)
        if more:
            self._text, self._at = "".join([left, *more]), 0
            _refuse_if_huge(self._text)
        return bool(more)
