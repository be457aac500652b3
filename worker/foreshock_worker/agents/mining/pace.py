"""When to count and when to review. The clock is passed in.

Both cost far less per event when a key has many events queued. So they are done at once only while
that takes a small share of the time. Beyond it keys wait, and all that waited are done in one pass.
"""

# A worker that keeps up counts at most this often.
COUNT_EVERY_S = 0.4
# With a backlog, a rule waits at most this long for its review to start, and that pass has the
# rest of a minute to finish in.
COUNT_AFTER_S = 10.0
REVIEW_AFTER_S = 20.0

# Shares of the time: for reviews that are done at once, and for passes of reviews.
PROMPT_SHARE = 0.05
PASS_SHARE = 0.5
BURST_S = 0.25


class Passes:
    """Passes over a queue of keys, each pass as long as the queue was when it began."""

    def __init__(self, patience_s: float, rest_s: float = 0.0) -> None:
        self._patience_s = patience_s
        self._rest_s = rest_s
        self._since_s: float | None = None
        self._rested_s = 0.0
        self._left = 0

    def is_due(self, waiting: int, backlog: bool, now_s: float) -> bool:
        if not waiting:
            self._since_s, self._left = None, 0
            return False
        if self._since_s is None:
            self._since_s = now_s
        starts_s = self._since_s + self._patience_s if backlog else self._rested_s
        if not self._left and now_s >= starts_s:
            self._since_s, self._rested_s, self._left = now_s, now_s + self._rest_s, waiting
        return self._left > 0

    def did(self, keys: int) -> bool:
        """True if that ends the pass."""
        self._left = max(0, self._left - keys)
        return not self._left


class Allowance:
    """Holds reviews to a share of the time, so that they cannot crowd out the rest."""

    def __init__(self, share: float, now_s: float) -> None:
        self._share = share
        self._left_s = BURST_S
        self._at_s = now_s

    def is_left(self, now_s: float) -> bool:
        earned_s = (now_s - self._at_s) * self._share
        self._left_s, self._at_s = min(BURST_S, self._left_s + earned_s), now_s
        return self._left_s > 0

    def spend(self, seconds: float) -> None:
        self._left_s -= seconds
