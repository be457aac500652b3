"""What a command says on standard error while it works."""

import sys
import time
from typing import Self

from foreshock_worker.errors import printable

QUIET_START_S = 0.5
REDRAW_S = 0.1
CLEAR_LINE = "\r\x1b[K"


def say(text: str) -> None:
    """Print one line for the user, over any progress line."""
    clear = CLEAR_LINE if sys.stderr.isatty() else ""
    print(clear + printable(text), file=sys.stderr, flush=True)


class Progress:
    """A line that counts up, such as `Mining: 120 of 439 keys`, and is gone when the work ends.

    It shows only on a terminal, and only once the work has proved long.
    """

    def __init__(self, doing: str, unit: str, total: int | None = None) -> None:
        self.doing = printable(doing)
        self.unit = unit
        self.total = total
        self.done = 0
        self._drawn = False
        self._next_draw_s = time.monotonic() + QUIET_START_S

    def advance(self, amount: int = 1) -> None:
        self.done += amount
        if time.monotonic() < self._next_draw_s or not sys.stderr.isatty():
            return
        self._next_draw_s = time.monotonic() + REDRAW_S
        self._drawn = True
        whole = f" of {self.total:,}" if self.total else ""
        line = f"{self.doing}: {self.done:,}{whole} {self.unit}"
        print(CLEAR_LINE + line, end="", file=sys.stderr, flush=True)

    def reach(self, done: int, total: int) -> None:
        self.total = total
        self.advance(done - self.done)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._drawn:
            print(CLEAR_LINE, end="", file=sys.stderr, flush=True)
