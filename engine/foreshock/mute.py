"""Lets a user overrule a link between two types, with a pattern such as `sw*: fan_* => psu_*`."""

from collections.abc import Iterable, Sequence
from itertools import permutations
from typing import Any, NamedTuple

from foreshock.globs import matcher
from foreshock.values import texts


class Pattern(NamedTuple):
    key: str
    cause: str
    effect: str


def mute_patterns(value: Any) -> tuple[str, ...]:
    """Parses the setting. The patterns stay text, and `Mute` reads them."""
    for written in texts(value):
        cause, arrow, effect = written.partition("=>")
        if not (cause.strip() and arrow and effect.strip()):
            raise ValueError(f"expected [KEY:] A => B, such as 'fan_* => psu_*', not {written!r}")
    return texts(value)


class Mute:
    """False if it has no patterns, so that a hot loop can skip it."""

    def __init__(self, patterns: Iterable[str]) -> None:
        self._patterns = [
            [matcher((glob,)) for glob in pattern]
            for written in patterns
            for pattern in _readings(written)
        ]

    def __bool__(self) -> bool:
        return bool(self._patterns)

    def covers(self, key: str | None, causes: Iterable[str], effect: str) -> bool:
        """Whether any cause is muted for the effect. Only a pattern for all keys covers a pool."""
        return any(
            is_key(key or "") and is_effect(effect) and any(map(is_cause, causes))
            for is_key, is_cause, is_effect in self._patterns
        )

    def covers_group(self, key: str | None, types: Sequence[str]) -> bool:
        """A group has no order, so any two of its types may match, either way round."""
        return any(self.covers(key, (one,), other) for one, other in permutations(types, 2))


def _readings(written: str) -> list[Pattern]:
    """Keys and types may hold colons too, so each colon may be the one that ends the key."""
    left, _, effect = (part.strip() for part in written.partition("=>"))
    colons = [place for place, letter in enumerate(left) if letter == ":"]
    keyed = [Pattern(left[:place].strip(), left[place + 1 :].strip(), effect) for place in colons]
    return [Pattern("*", left, effect), *keyed]
