"""The envelope of the worker's own records: a msgpack array of version, kind and fields."""

from collections.abc import Iterable
from types import UnionType
from typing import Any, Generic, TypeVar, get_args, get_origin

import msgpack

from foreshock_worker.errors import Failure, UsageError

T = TypeVar("T", bound=tuple[Any, ...])


class Damaged(Failure):
    """A record on one of the worker's own topics is not what the worker writes."""


class Format(Generic[T]):
    """Packs named tuples. A tuple's class name and its fields' order are part of the format."""

    def __init__(self, name: str, version: int, kinds: Iterable[type[T]]) -> None:
        self._name = name
        self._version = version
        self._kinds = {kind.__name__: kind for kind in kinds}
        self._classes = {
            name: [_classes_of(annotation) for annotation in kind.__annotations__.values()]
            for name, kind in self._kinds.items()
        }

    def pack(self, record: T) -> bytes:
        return bytes(msgpack.packb([self._version, type(record).__name__, *record]))

    def unpack(self, value: bytes | None) -> T:
        try:
            version, *rest = msgpack.unpackb(value)
            if type(version) is int and version > self._version:
                raise UsageError(
                    f"a {self._name} record is in format {version}, and this release reads up to"
                    f" {self._version}: run the newer release, or start afresh under another --name"
                )
            if version == self._version and (record := self._build(*rest)):
                return record
        except (ValueError, TypeError, KeyError):
            pass
        raise self.damaged()

    def damaged(self) -> Damaged:
        return Damaged(f"a {self._name} record is damaged, or was not written by foreshock")

    def _build(self, name: str, *fields: Any) -> T | None:
        kind: Any = self._kinds[name]
        declared = zip(fields, self._classes[name], strict=True)
        return kind(*fields) if all(type(field) in allowed for field, allowed in declared) else None


def _classes_of(annotation: Any) -> set[type]:
    """What a field may be. The items of a list are left for the caller to check."""
    choices = get_args(annotation) if isinstance(annotation, UnionType) else [annotation]
    return {get_origin(choice) or choice for choice in choices}
