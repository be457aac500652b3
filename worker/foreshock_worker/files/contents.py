"""Gives a file's bytes or its text as a stream, as often as it is asked for."""

import codecs
import io
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import chain
from typing import Any, BinaryIO, Self

import webencodings

from foreshock_worker.errors import UsageError
from foreshock_worker.formats.rejection import FREE_BYTES, LARGEST_RECORD_BYTES, MOST_EXPANSION
from foreshock_worker.progress import Progress

STANDARD_INPUT = "-"
# Small enough to stay in the processor's cache.
PIECE = 1 << 15
GZIP = b"\x1f\x8b"
NOT_TEXT = {
    b"PK\x03\x04": "a zip archive or a workbook; unpack it, or name it .xlsx",
    b"\xd0\xcf\x11\xe0": "a workbook of the old kind; save it as .xlsx or CSV",
    b"PAR1\x15": "a Parquet file; export it as CSV or JSON Lines",
}


class Contents:
    """An open file: a `formats.protocol.File`. Asking for it again ends the last reading.

    A pipe cannot be read twice, nor a gzip from its end, so each is copied to a temporary file.
    """

    def __init__(self, path: str, encoding: str) -> None:
        self.name = name_of(path)
        self._path = path
        self._encoding = webencodings.Encoding(encoding, codecs.lookup(encoding))
        self._to_close = ExitStack()

    def __enter__(self) -> Self:
        try:
            self._stream = self._open()
        except (OSError, UsageError) as error:
            self._to_close.close()
            raise UsageError(getattr(error, "strerror", None) or str(error)) from None
        # A log may grow while it is read, and every pass must see the same.
        self._size = self._stream.seek(0, os.SEEK_END)
        return self

    def __exit__(self, *_: object) -> None:
        self._to_close.close()

    def binary(self) -> BinaryIO:
        self._stream.seek(0)
        return self._stream

    def text(self, errors: str = "strict") -> Iterator[str]:
        newlines = io.IncrementalNewlineDecoder(None, translate=True)
        try:
            pieces, _ = webencodings.iter_decode(self._pieces(), self._encoding, errors)
            yield from filter(None, map(newlines.decode, pieces))
        except UnicodeError as error:
            raise UsageError(self._not_text(error)) from None

    def blocks(self, errors: str = "strict") -> Iterator[str]:
        unended: list[str] = []
        for piece in self.text(errors):
            whole, newline, rest = piece.rpartition("\n")
            if newline:
                yield "".join([*unended, whole])
                unended.clear()
            unended.append(rest)
            if len(unended) > LARGEST_RECORD_BYTES // PIECE:
                raise UsageError(f"a line is over the limit of {LARGEST_RECORD_BYTES >> 20} MiB")
        yield "".join(unended)

    def lines(self, errors: str = "strict") -> Iterator[str]:
        return chain.from_iterable(block.split("\n") for block in self.blocks(errors))

    def head(self) -> str:
        """Enough of the text to tell its format by."""
        return next(self.text("replace"), "")

    def _open(self) -> BinaryIO:
        if self._path == STANDARD_INPUT:
            stream = self._copy(iter(lambda: sys.stdin.buffer.read(PIECE), b""))
        else:
            stream = self._to_close.enter_context(open(self._path, "rb"))  # noqa: SIM115
            if not stream.seekable():
                pipe = stream
                stream = self._copy(iter(lambda: pipe.read(PIECE), b""))
        return self._copy(_unzipped(stream)) if stream.read(len(GZIP)) == GZIP else stream

    def _copy(self, pieces: Iterator[bytes]) -> BinaryIO:
        from tempfile import SpooledTemporaryFile

        copy: Any = self._to_close.enter_context(SpooledTemporaryFile(FREE_BYTES))  # noqa: SIM115
        for piece in pieces:
            copy.write(piece)
        copy.seek(0)
        return copy  # type: ignore[no-any-return]

    def _pieces(self) -> Iterator[bytes]:
        stream = self.binary()
        with Progress(f"Reading {self.name}", "MB") as shown:
            for start in range(0, self._size, PIECE):
                shown.reach(start // 10**6, self._size // 10**6)
                yield stream.read(min(PIECE, self._size - start))

    def _not_text(self, error: Any) -> str:
        failed_at = (
            self._stream.tell() - len(getattr(error, "object", b"")) + getattr(error, "start", 0)
        )
        for signature, what in NOT_TEXT.items():
            if self.binary().read(len(signature)) == signature:
                return f"this is {what}"
        stream = self.binary()
        pieces = (stream.read(min(PIECE, failed_at - at)) for at in range(0, failed_at, PIECE))
        line = 1 + sum(piece.count(b"\n") for piece in pieces)
        return (
            f"line {line} is not {getattr(error, 'encoding', self._encoding.name)} text; "
            "name the file's encoding with --encoding, such as cp1252 or utf-16-le"
        )


def name_of(path: str) -> str:
    return "standard input" if path == STANDARD_INPUT else path


def _unzipped(stream: BinaryIO) -> Iterator[bytes]:
    import gzip
    import zlib

    stream.seek(0)
    try:
        with gzip.GzipFile(mode="rb", fileobj=stream) as zipped:
            while piece := zipped.read(PIECE):
                if zipped.tell() > max(FREE_BYTES, MOST_EXPANSION * stream.tell()):
                    raise UsageError(
                        f"it expands over {MOST_EXPANSION} times, which is the limit for gzip; "
                        "if it is sound, unpack it first"
                    )
                yield piece
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise UsageError(f"damaged gzip: {error}") from None
