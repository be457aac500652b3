"""Reads Avro by its writer's schema, with fastavro, within limits that fastavro lacks.

Fields are looked up by name, so every version of a schema is read as it was written.
"""

import json
import math
from collections.abc import Callable, Iterator
from io import BytesIO
from pathlib import Path
from sys import intern
from typing import Any

import fastavro
from fastavro import _read, _read_py

from foreshock_worker.errors import printable
from foreshock_worker.formats.fields import Millis
from foreshock_worker.formats.rejection import MOST_VALUES, Rejection
from foreshock_worker.formats.unparsed import unparsed

OURS = "foreshock-"
PER_MILLISECOND = {"timestamp-millis": 1, "timestamp-micros": 1000, "timestamp-nanos": 1_000_000}
LONGEST_DECIMAL = 64
OPTIONS = {"handle_unicode_errors": "strict"}
LEFT_OVER = ValueError("bytes are left over, so this is not its schema")
FEWEST_BYTES = {"null": 0, "float": 4, "double": 8}

# fastavro's inner readers. Its `schemaless_reader` prepares the schema again for each message.
compiled: Any = _read
uncompiled: Any = _read_py
read_long, read_utf8 = compiled.read_long, compiled.read_utf8


class AvroSchema:
    """Raises a Rejection for a schema that cannot be used. `imported` are those it refers to."""

    def __init__(self, text: str | bytes, imported: list[str]) -> None:
        named: dict[str, Any] = {}
        parsed: Any
        try:
            for each in [*imported, text]:
                parsed = fastavro.parse_schema(json.loads(each, object_hook=_with_ours), named)
            density = _Density(named)
            values, _ = density.of(parsed)
        except Exception as error:  # A schema can be wrong in any way.
            cause = printable(str(error)[:200])
            raise Rejection("malformed", f"not a valid Avro schema: {cause}") from None
        self._largest_bytes = MOST_VALUES / density.most if values <= MOST_VALUES else -1
        self._how = {"writer": named, "reader": {}}, None, OPTIONS
        # The compiled reader would overflow the stack, where the other raises an error.
        self._read_any = _read_uncompiled if density.is_recursive else compiled._read_data
        self._schema = parsed
        is_record = type(parsed) is dict and parsed["type"] == "record"
        self._fields = tuple(map(_with_branches, parsed["fields"])) if is_record else None

    @classmethod
    def from_file(cls, path: str) -> Callable[[bytes], Any]:
        read = cls(Path(path).read_bytes(), []).read
        return lambda payload: read(payload, 0)

    def read(self, payload: bytes, start: int) -> Any:
        if len(payload) > self._largest_bytes:
            raise self._too_large()
        stream = BytesIO(payload[start:])
        value = self._next(stream)
        if stream.read(1):
            raise _unreadable(LEFT_OVER)
        return value

    def read_block(self, block: bytes, count: int) -> Iterator[Any]:
        if len(block) > self._largest_bytes or count > max(len(block), 1):
            raise self._too_large()
        stream = BytesIO(block)
        for _ in range(count):
            yield self._next(stream)
        if stream.read(1):
            raise _unreadable(LEFT_OVER)

    def _next(self, stream: BytesIO) -> Any:
        """Most of fastavro's time goes on choosing a reader, so a record's are chosen ahead."""
        try:
            if self._fields is None:
                return self._read_any(stream, self._schema, *self._how)
            record = {}
            for name, is_union, branches in self._fields:
                index = read_long(stream) if is_union else 0
                if not 0 <= index < len(branches):
                    raise ValueError("a union has no such branch")
                record[name] = self._value(stream, branches[index])
            return record
        except Exception as error:
            raise _unreadable(error) from None

    def _value(self, stream: BytesIO, branch: "Branch") -> Any:
        if branch.is_text:
            return read_utf8(stream, "strict")
        if branch.is_whole:
            number = read_long(stream)
            return Millis(number // branch.per_millisecond) if branch.per_millisecond else number
        return None if branch.is_null else self._read_any(stream, branch.schema, *self._how)

    def _too_large(self) -> Rejection:
        return Rejection("too_large", f"by its schema, it could hold over {MOST_VALUES:,} values")


class Branch:
    """A field's type, or one of those of its union."""

    def __init__(self, schema: Any) -> None:
        self.schema = schema
        self.is_text, self.is_null = schema == "string", schema == "null"
        is_long = type(schema) is dict and schema["type"] == "long"
        logical = str(schema.get("logicalType")).removeprefix(OURS) if is_long else ""
        self.per_millisecond = PER_MILLISECOND.get(logical, 0)
        self.is_whole = schema in ("int", "long") or self.per_millisecond > 0


def _with_branches(field: dict[str, Any]) -> tuple[str, bool, tuple[Branch, ...]]:
    is_union = type(field["type"]) is list
    return (
        field["name"],
        is_union,
        tuple(map(Branch, field["type"] if is_union else [field["type"]])),
    )


def _read_uncompiled(stream: BytesIO, *how: Any) -> Any:
    return uncompiled.read_data(uncompiled.BinaryDecoder(stream), *how)


def _unreadable(error: Exception) -> Rejection:
    """fastavro meets damage with errors of many kinds, some of which have no text."""
    return unparsed("", "avro", error if str(error) else ValueError("it ends too soon"))


class _Density:
    """How many values a byte can make at most. A list of nulls makes any number from no bytes."""

    def __init__(self, named: dict[str, Any]) -> None:
        self._named = named
        self._sizes: dict[str, tuple[int, int] | None] = {}
        self.most = 1e-9
        self.is_recursive = False

    def of(self, schema: Any) -> tuple[int, int]:
        """The most values that it has, outside lists and maps, and the fewest bytes."""
        if type(schema) is list:
            branches = list(map(self.of, schema))
            values, size = max(branches, key=lambda each: each[0] / (each[1] + 1), default=(1, 0))
            return values, size + 1
        if type(schema) is str:
            return self._of_name(schema)
        if schema["type"] in ("record", "error"):
            fields = [self.of(field["type"]) for field in schema["fields"]]
            return 1 + sum(values for values, _ in fields), sum(size for _, size in fields)
        if schema["type"] in ("array", "map"):
            values, size = self.of(schema.get("items", schema.get("values")))
            size += schema["type"] == "map"
            self.most = max(self.most, values / size if size else math.inf)
        return 1, schema.get("size", 0) if schema["type"] == "fixed" else int(
            schema["type"] != "null"
        )

    def _of_name(self, name: str) -> tuple[int, int]:
        if name not in self._named:
            return 1, FEWEST_BYTES.get(name, 1)
        if name not in self._sizes:
            self._sizes[name] = None
            self._sizes[name] = self.of(self._named[name])
        sizes = self._sizes[name]
        if sizes is None:
            self.is_recursive, self.most = True, max(self.most, 1)
        return sizes or (1, 1)


def _with_ours(node: dict[str, Any]) -> dict[str, Any]:
    """Have a logical type read by `_register_logical_types`, and leave other users' alone."""
    if type(node.get("logicalType")) is str:
        node["logicalType"] = OURS + node["logicalType"]
    # fastavro compares these texts for every value, which is quicker if they are its own.
    return {intern(key): intern(it) if type(it) is str else it for key, it in node.items()}


def _as_text(read: Callable[..., Any]) -> Callable[..., Any]:
    """A value that has no such text, in a field that may not be used, stays as it is."""

    def read_as_text(data: Any, *schemas: Any) -> Any:
        try:
            is_huge = type(data) is bytes and len(data) > LONGEST_DECIMAL
            return data if is_huge else str(read(data, *schemas))
        except (ValueError, ArithmeticError, KeyError):
            return data

    return read_as_text


def _as_millis(per_millisecond: int) -> Callable[..., Millis]:
    return lambda count, writer, reader: Millis(count // per_millisecond)


def _register_logical_types() -> None:
    """Timestamps become Millis. Dates, local times, decimals and UUIDs become their text."""
    readers = fastavro.read.LOGICAL_READERS
    for name, read in list(readers.items()):
        stored, _, logical = name.partition("-")
        readers[f"{stored}-{OURS}{logical}"] = _as_text(read)
    for logical, per_millisecond in PER_MILLISECOND.items():
        readers[f"long-{OURS}{logical}"] = _as_millis(per_millisecond)


_register_logical_types()
