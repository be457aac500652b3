"""What an input format provides, and what it is given to read a file with."""

from collections.abc import Iterable, Iterator
from importlib import import_module
from typing import Any, BinaryIO, Protocol

from foreshock_worker.formats.mapper import Mapper
from foreshock_worker.formats.rejection import Rejection
from foreshock_worker.formats.shape import Shape
from foreshock_worker.formats.sink import Sink


class File(Protocol):
    """A file, which is read from its start each time that it is asked for."""

    def binary(self) -> BinaryIO:
        """Its bytes, unzipped."""

    def text(self) -> Iterator[str]:
        """Its text, in pieces that end anywhere. Every line ends in a line feed."""

    def blocks(self) -> Iterator[str]:
        """Its text, in pieces of whole lines, each without its last line feed."""

    def lines(self, errors: str = "strict") -> Iterator[str]:
        """Its lines, without their endings."""


class Mappers(Protocol):
    def __call__(self, header: Any = None) -> Mapper:
        """The mapper for a file's documents, or for the rows of a table with that header."""


class Format:
    """A way of writing events as bytes. Each is one module in `readers/`.

    A format for topics has `parse`, and one for files has `read`. Either fails for good with a
    Rejection, and for now with Unavailable, after which the same input can be tried again.
    """

    def __init__(self, shape: Shape) -> None:
        self.shape = shape

    def parse(self, payload: Any, message: Any) -> Any:
        """The document in a payload: an object, a list of them, or None for a tombstone.

        `message` is the Kafka message, with its topic and headers, or None in a file.
        """
        raise NotImplementedError

    def read(self, file: File, mappers: Mappers, sink: Sink) -> None:
        """Map every record of a file into the sink, which also hears of the bad ones.

        Raises UsageError for a fault after which nothing more can be trusted.
        """
        raise NotImplementedError

    def read_payloads(self, payloads: Iterable[Any], mapper: Mapper, sink: Sink) -> None:
        """`read` for a file that holds one payload after another, such as one on each line."""
        sink.place = 0
        for payload in payloads:
            sink.place += 1
            try:
                mapper.add(self.parse(payload, None), None, sink)
            except Rejection as rejection:
                if not self.is_filler(payload):
                    sink.reject(rejection)

    def is_filler(self, payload: Any) -> bool:
        """Whether a payload that cannot be read was never meant as a record."""
        return type(payload) is str and not payload.strip()


def open_format(shape: Shape) -> Format:
    module = import_module(f"foreshock_worker.formats.readers.{shape.format}")
    opened: Format = getattr(module, shape.format.title())(shape)
    return opened


def read_documents(documents: Iterable[tuple[int, Any]], mapper: Mapper, sink: Sink) -> None:
    """Map documents that a format has parsed, each given with its place in the file."""
    for sink.place, document in documents:
        try:
            mapper.add(document, None, sink)
        except Rejection as rejection:
            sink.reject(rejection)


def read_rows(rows: Iterable[list[str]], header: Any, mapper: Mapper, sink: Sink) -> None:
    """Map the rows under a table's header."""
    for sink.place, row in enumerate(rows, header.lines_above + 2):
        mapper.add_row(row, sink)
