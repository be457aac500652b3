"""When to count and when to review. The clock is passed in.

Both cost far less per event when a key has many events queued. So a worker that keeps up does
them at once, and one with a backlog lets keys wait, then does all that waited in one pass.
"""

# With a backlog, a rule waits at most this long for its review to start, and that pass has the
# rest of a minute to finish in.
COUNT_AFTER_S = 10.0
REVIEW_AFTER_S = 20.0

REVIEW_SHARE = 0.5
REVIEW_BURST_S = 0.25


class Passes:
    """Passes over a queue of keys, each pass as long as the queue was when it began."""

    def __init__(self, patience_s: float) -> None:
        self._patience_s = patience_s
        self._since_s: float | None = None
        self._left = 0

    def is_due(self, waiting: int, backlog: bool, now_s: float) -> bool:
        if not waiting:
            self._since_s, self._left = None, 0
            return False
        if self._since_s is None:
            self._since_s = now_s
        if not self._left and (not backlog or now_s - self._since_s >= self._patience_s):
            self._since_s, self._left = now_s, waiting
        return self._left > 0

    def did(self, keys: int) -> bool:
        """True if that ends the pass."""
        self._left = max(0, self._left - keys)
        return not self._left


class Allowance:
    """Holds reviews to a share of the time, so that they cannot crowd out the rest."""

    def __init__(self, now_s: float) -> None:
        self._left_s = REVIEW_BURST_S
        self._at_s = now_s
        # A round is a turn for each partition. Events wait for every review in it.
        self.used_this_round = False

    def is_left(self, now_s: float) -> bool:
        earned_s = (now_s - self._at_s) * REVIEW_SHARE
        self._left_s, self._at_s = min(REVIEW_BURST_S, self._left_s + earned_s), now_s
        return self._left_s > 0

    def spend(self, seconds: float) -> None:
        self._left_s -= seconds
        self.used_this_round = True
