"""`--key` and `--type`: which records, or events, a listing is about."""

from collections.abc import Iterable
from typing import NamedTuple, Self

import click

from foreshock.globs import matcher
from foreshock.records import Finding
from foreshock_worker.config import Config
from foreshock_worker.formats.spelling import as_it_looks
from foreshock_worker.kinds import keys_of, types_of

FILTERS = tuple(
    click.Option(
        [flag], multiple=True, metavar="GLOB", help=f"only this {what}, or glob (repeatable)"
    )
    for flag, what in (("--key", "key"), ("--type", "type"))
)


class Filter(NamedTuple):
    """With no globs, anything matches."""

    keys: tuple[str, ...]
    types: tuple[str, ...]

    @classmethod
    def of(cls, config: Config) -> Self:
        return cls(_spellings(config.args.key), _spellings(config.args.type))

    def has_key(self, key: str) -> bool:
        return _any_match(self.keys, [key])

    def has_type(self, name: str) -> bool:
        return _any_match(self.types, [name])

    def keeps(self, record: Finding) -> bool:
        return _any_match(self.keys, keys_of(record)) and _any_match(self.types, types_of(record))


def _spellings(globs: list[str]) -> tuple[str, ...]:
    """As typed, and as the intake would have stored a name that looks the same."""
    return (*globs, *map(as_it_looks, globs))


def _any_match(globs: tuple[str, ...], names: Iterable[str]) -> bool:
    return not globs or any(map(matcher(globs), names))
