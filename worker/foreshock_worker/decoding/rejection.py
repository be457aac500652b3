"""Why input is refused, and the limits on it."""

LARGEST_MESSAGE_BYTES = 8 * 2**20
LONGEST_NAME = 2048
LONGEST_MSGPACK_LIST = 100_000
# Both parsers stop here by themselves.
DEEPEST_NESTING = 1024
DAY_MS = 86_400_000

REASONS = {
    "malformed": "not valid JSON or msgpack, or not an object",
    "wrong_encoding": "in another encoding than the one that is set",
    "too_large": "the message is over the size limit",
    "too_deep": "the message is over the nesting limit",
    "too_long": "a key, type or pool is over the length limit",
    "no_key": "no key field, and no Kafka key",
    "no_type": "no type field",
    "no_time": "no time field",
    "no_pool": "no pool field",
    "bad_time": "the time cannot be read",
    "bad_value": "a key, type or pool is not text or a number, or a reading is not a number",
    "future": "the time is too far ahead of the clock",
}


class Rejection(Exception):
    """A message or row cannot be read. `reason` is one of REASONS; `detail` is for people."""

    def __init__(self, reason: str, detail: str) -> None:
        self.reason = reason
        self.detail = detail


def furthest_ahead_ms(horizon_ms: int | None) -> int:
    """How far ahead of the clock a message's time may be. A later one would age its key's past."""
    return DAY_MS if horizon_ms is None else min(DAY_MS, horizon_ms // 4)
