"""Gets a file's bytes, text and format."""

import os
import re
import sys
from collections.abc import Iterator
from functools import cached_property
from itertools import chain

from foreshock_worker.errors import UsageError
from foreshock_worker.progress import Progress

STANDARD_INPUT = "-"
PIECE = 1 << 15
GZIP = b"\x1f\x8b"
BYTE_ORDER_MARK = "\ufeff"
FORMATS = {
    **dict.fromkeys([".csv", ".tsv"], "csv"),
    **dict.fromkeys([".json", ".jsonl", ".ndjson"], "json"),
    **dict.fromkeys([".msgpack", ".mpk"], "msgpack"),
    ".spmf": "spmf",
}
NOT_TEXT = {
    b"PK\x03\x04": "a zip archive or a workbook; unpack it, or save it as CSV",
    b"\xd0\xcf\x11\xe0": "a workbook; save it as CSV",
    b"PAR1\x15": "a Parquet file; export it as CSV or JSON Lines",
}
SPMF_LINE = r"@(CONVERTED|ITEM).*|[-\d\s]+|[^,;|]+\|\s*[\d.]+|[\d.]+\s*#[^,;]+"


class Contents:
    """A whole file in memory, so that standard input too can be read twice."""

    def __init__(self, path: str, encoding: str) -> None:
        self.name = name_of(path)
        self.encoding = encoding
        self.data = _unzipped(_bytes_of(path))

    @cached_property
    def text(self) -> str:
        try:
            text = self.data.decode(self.encoding)
        except UnicodeError as error:
            raise UsageError(self._not_text(error)) from None
        if "\0" in text[:4]:
            raise UsageError("this is not plain text; if it is UTF-16, add --encoding utf-16-le")
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        return text.removeprefix(BYTE_ORDER_MARK)

    def lines(self) -> Iterator[str]:
        """The lines, without their endings."""
        return chain.from_iterable(piece.split("\n") for piece in self.pieces())

    def pieces(self) -> Iterator[str]:
        """The text, cut at line ends into pieces that stay in the processor's cache."""
        text, start = self.text, 0
        with Progress(f"Reading {self.name}", "MB") as shown:
            while (end := text.find("\n", start + PIECE)) >= 0:
                yield text[start:end]
                start = end + 1
                shown.reach(start // 10**6, len(text) // 10**6)
            yield text[start:]

    def format(self) -> str:
        """By extension. Standard input and `.txt` could be anything, so they go by look."""
        extension = os.path.splitext(self.name.lower().removesuffix(".gz"))[1]
        if extension in FORMATS:
            return FORMATS[extension]
        first = re.search(r"^[ \t]*([^\s#%][^\r\n]{0,1000})", self.text, re.MULTILINE)
        line = first[1].strip() if first else ""
        if line.startswith(("{", "[")):
            return "json"
        return "spmf" if re.fullmatch(SPMF_LINE, line) else "csv"

    def _not_text(self, error: UnicodeError) -> str:
        for signature, what in NOT_TEXT.items():
            if self.data.startswith(signature):
                return f"this is {what}"
        line = self.data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        return (
            f"line {line} is not {self.encoding} text; "
            "name the file's encoding with --encoding, such as cp1252 or utf-16"
        )


def name_of(path: str) -> str:
    return "standard input" if path == STANDARD_INPUT else path


def _bytes_of(path: str) -> bytes:
    if path == STANDARD_INPUT:
        return sys.stdin.buffer.read()
    try:
        with open(path, "rb") as file:
            return file.read()
    except OSError as error:
        raise UsageError(error.strerror) from None


def _unzipped(data: bytes) -> bytes:
    if not data.startswith(GZIP):
        return data
    import gzip
    import zlib

    try:
        return gzip.decompress(data)
    except (OSError, EOFError, zlib.error) as error:
        raise UsageError(f"damaged gzip: {error}") from None
