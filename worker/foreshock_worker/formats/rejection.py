"""Why input is refused, and the limits on it."""

from foreshock.values import DAY_MS
from foreshock_worker.errors import Failure

LARGEST_MESSAGE_BYTES = 8 * 2**20
LONGEST_NAME = 2048
LONGEST_MSGPACK_LIST = 100_000
# Both parsers stop here by themselves.
DEEPEST_NESTING = 1024
# One record of a file can be a whole export, such as a list of Kubernetes events in one object.
LARGEST_RECORD_BYTES = 128 * 2**20
# Parsed, an empty object takes 25 times the room of its text, so size alone is no bound.
MOST_VALUES = 5_000_000
# Real exports shrink 10 to 50 times. A small file may expand any amount, up to FREE_BYTES.
MOST_EXPANSION = 200
FREE_BYTES = 16 * 2**20
MOST_BAD_ROWS = 100_000

# docs/input.md says what each means.
REASONS = (
    "malformed",
    "wrong_encoding",
    "unknown_schema",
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


class Unavailable(Failure):
    """A message cannot be read for now, as when its registry is down. Wait, and try it again."""


def furthest_ahead_ms(horizon_ms: int | None) -> int:
    """How far ahead of the clock a message's time may be. A later one would age its key's past."""
    return DAY_MS if horizon_ms is None else min(DAY_MS, horizon_ms // 4)
