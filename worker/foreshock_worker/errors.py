"""Errors that end a command with one clear line, and help with wording them."""

import re
from collections.abc import Iterable, Sequence

LONGEST_QUOTE = 60
MOST_LISTED = 30
# Control characters, line and direction overrides, and lone surrogates.
UNSAFE = r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"


class UsageError(Exception):
    """A wrong call or unusable input. The command exits with 2."""


class Failure(Exception):
    """The work could not be done. The command exits with 1."""


def nearest(name: str, known: Iterable[str], likeness: float = 0.6) -> str | None:
    """The known name that `name` is probably a misspelling of."""
    from difflib import get_close_matches

    return next(iter(get_close_matches(name, list(known), 1, likeness)), None)


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """The end of a sentence that refuses `name`. Empty if nothing known is like it."""
    guess = nearest(name, known)
    return f"; did you mean {guess}?" if guess else ""


def printable(text: str) -> str:
    """Escape what a terminal would obey and not show."""
    return text if text.isprintable() else re.sub(UNSAFE, lambda it: ascii(it[0])[1:-1], text)


def quoted(value: object) -> str:
    """A user's value, short and safe enough for a message."""
    shown = repr(value[: LONGEST_QUOTE + 1] if isinstance(value, str | bytes) else value)
    return shown if len(shown) <= LONGEST_QUOTE else shown[:LONGEST_QUOTE] + "..."


def listed(names: Sequence[str]) -> str:
    """Users' names with commas between them, short and safe enough for a message."""
    shown = [printable(name[:LONGEST_QUOTE]) for name in names[:MOST_LISTED]]
    return ", ".join(shown + ["..."] * (len(names) > MOST_LISTED))


def counted(amount: int, noun: str) -> str:
    return f"{amount:,} {noun}{'' if amount == 1 else 's'}"
