"""Points out a type or glob that fits no event, and so would silently do nothing."""

from collections.abc import Iterator, Sequence

from foreshock.globs import matcher
from foreshock_worker.errors import did_you_mean, quoted


def unmatched(flag: str, globs: Sequence[str], types: Sequence[str]) -> Iterator[str]:
    known = set(types) if globs else set()
    for glob in globs:
        if not any(map(matcher((glob,)), known)):
            yield f"{flag} {quoted(glob)} matches no type{did_you_mean(glob, known)}"
