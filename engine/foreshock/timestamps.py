"""Times as the engine keeps them, in milliseconds since 1970, and as people give and read them."""

from datetime import UTC, datetime, timedelta
from functools import lru_cache

from foreshock.history import is_time

EPOCH = datetime(1970, 1, 1)
MILLISECOND = timedelta(milliseconds=1)

Time = datetime | int | float | str


@lru_cache(maxsize=4096)
def rfc3339(time_ms: int) -> str:
    return (EPOCH + time_ms * MILLISECOND).isoformat("T", "milliseconds") + "Z"


def to_millis(time: Time) -> int:
    """From a datetime or ISO text (UTC unless it says), or an epoch whose size gives its unit."""
    if isinstance(time, str):
        time = datetime.fromisoformat(time)
    if isinstance(time, datetime):
        moment = time if time.tzinfo else time.replace(tzinfo=UTC)
        millis = (moment - EPOCH.replace(tzinfo=UTC)) // MILLISECOND
    elif not hasattr(time, "__abs__"):
        raise TypeError(f"a time must be a datetime, ISO text or an epoch, not {time!r}")
    elif abs(time) < 1e11:
        # Rounded to a microsecond first: the float 1.001 is a little less than 1.001.
        millis = round(time * 1_000_000) // 1000 if time % 1 else int(time) * 1000
    elif abs(time) < 1e21:
        millis = int(time // (1 if abs(time) < 1e14 else 1000 if abs(time) < 1e17 else 1_000_000))
    else:
        raise ValueError(f"not a time: {time!r}")
    if not is_time(millis):
        raise ValueError(f"not a time in the years 1 to 9999: {time!r}")
    return millis
