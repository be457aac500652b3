"""Matches types against the names and globs of `ignore` and `consequent`."""

from collections.abc import Callable
from fnmatch import fnmatchcase
from functools import lru_cache


@lru_cache(maxsize=16)
def matcher(globs: tuple[str, ...]) -> Callable[[str], bool]:
    """A name also matches itself, so a type such as `fan[2]` needs no escaping."""

    @lru_cache(maxsize=4096)
    def matches(name: str) -> bool:
        return any(name == glob or fnmatchcase(name, glob) for glob in globs)

    return matches
