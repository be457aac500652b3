"""Why input is refused, and the limits on it."""

from foreshock.values import DAY_MS

LARGEST_MESSAGE_BYTES = 8 * 2**20
LONGEST_NAME = 2048
LONGEST_MSGPACK_LIST = 100_000
# Both parsers stop here by themselves.
DEEPEST_NESTING = 1024

# docs/input.md says what each means.
REASONS = (
    "malformed",
    "wrong_encoding",
    "too_large",
    "too_deep",
    "too_long",
    "no_key",
    "no_type",
    "no_time",
    "no_pool",
    "bad_time",
    "bad_value",
    "future",
)


class Rejection(Exception):
    """A message or row cannot be read. `reason` is one of REASONS; `detail` is for people."""

    def __init__(self, reason: str, detail: str) -> None:
        self.reason = reason
        self.detail = detail


def furthest_ahead_ms(horizon_ms: int | None) -> int:
    """How far ahead of the clock a message's time may be. A later one would age its key's past."""
    return DAY_MS if horizon_ms is None else min(DAY_MS, horizon_ms // 4)
