"""What a number can mean as a time, and which meaning is likely when the usual one is not.

Most senders count seconds, or a finer unit, from 1970, and a number's size then gives its unit.
Others count from another year, or write a calendar's digits with nothing between them.
"""

import re
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from foreshock.values import DAY_MS
from foreshock_worker.clock import now_ms

SECOND_NS = 1_000_000_000
DAY_NS = 86_400 * SECOND_NS
YEAR_MS = 366 * DAY_MS
# Times up to March 1973 are counted from a start of their own, as in published data sets.
RELATIVE_MS = 10**11
# From then until 2000, a number is more often in another spelling than truly that old.
MODERN_MS = 946_684_800_000
# How many different seconds and minutes it takes to show that 60 to 99 never occur.
VARIED = 10


class Epoch(NamedTuple):
    unit_ns: int
    origin_ms: int = 0
    described: str = ""
    # Days are counted on a clock with no zone, and written as fractions that are only nearly exact.
    in_days: bool = False


def _start_of(year: int, month: int = 1, day: int = 1) -> int:
    return round(datetime(year, month, day, tzinfo=UTC).timestamp()) * 1000


EPOCHS = {
    "s": Epoch(SECOND_NS),
    "ms": Epoch(1_000_000),
    "us": Epoch(1000),
    "ns": Epoch(1),
    "excel": Epoch(DAY_NS, _start_of(1899, 12, 30), "a spreadsheet's day number", True),
    "wincc": Epoch(DAY_NS // 10**6, _start_of(1899, 12, 30), "WinCC's millionths of days", True),
    "julian": Epoch(DAY_NS, -4_881_175 * DAY_MS // 2, "a Julian day", True),
    "filetime": Epoch(100, _start_of(1601), "a Windows FILETIME"),
    "webkit": Epoch(1000, _start_of(1601), "microseconds since 1601"),
    "ticks": Epoch(100, _start_of(1), ".NET ticks"),
    "ntp": Epoch(SECOND_NS, _start_of(1900), "NTP's seconds since 1900"),
    "cocoa": Epoch(SECOND_NS, _start_of(2001), "Apple's seconds since 2001"),
}

# The `time-format` of each calendar that is written as digits alone, with how many it has.
COMPACT = {
    "%Y%m%d%H%M%S%f": 17,
    "%Y%m%d%H%M%S": 14,
    "%Y%m%d%H%M": 12,
    "%y%m%d%H%M%S": 12,
    "%d%m%y%H%M%S": 12,
    "%d%m%Y%H%M%S": 14,
    "%m%d%Y%H%M%S": 14,
    "%Y%m%d%H": 10,
    "%y%m%d%H%M": 10,
    "%Y%m%d": 8,
    "%Y%j": 7,
    "%y%m%d": 6,
}


def is_modern(time_ms: float) -> bool:
    return MODERN_MS <= time_ms <= now_ms() + YEAR_MS


def likely_spelling(numbers: Sequence[str]) -> str | None:
    """What all these numbers look like, if not an epoch, and the setting that reads them so."""
    return next(_spellings([number.replace(",", ".") for number in numbers]), None)


def _spellings(numbers: list[str]) -> Iterator[str]:
    wholes = [number.partition(".")[0] for number in numbers]
    for format, width in COMPACT.items():
        if all(len(whole) == width and _is_date(whole, format) for whole in wholes):
            yield f"a date; add --time-format {format}{'.%f' * (wholes != numbers)}"
    if _are_times_of_day(wholes):
        yield (
            "a time of day; join it to its date with --time-field DATE+TIME, "
            "and add a --time-format such as '%y%m%d %H%M%S'"
        )
    for name, epoch in EPOCHS.items():
        times_ms = (float(number) * epoch.unit_ns / 1e6 + epoch.origin_ms for number in numbers)
        # Any small number is modern if counted from 2001, so that takes a large one.
        is_telling = epoch.origin_ms < 0 or float(numbers[0]) * 1000 >= RELATIVE_MS
        if epoch.described and is_telling and all(map(is_modern, times_ms)):
            yield f"{epoch.described}; add --time-unit {name}"


def _is_date(digits: str, format: str) -> bool:
    try:
        moment = datetime.strptime(digits, format)
    except ValueError:
        return False
    return is_modern((moment - datetime(1970, 1, 1)) / timedelta(milliseconds=1))


def _are_times_of_day(wholes: list[str]) -> bool:
    """Any small count of seconds could be one, so it takes padding, or many that all fit."""
    padded = [whole.zfill(6) for whole in wholes]
    if not all(re.fullmatch(r"([01]\d|2[0-3])[0-5]\d[0-5]\d", each) for each in padded):
        return False
    variety = min(len({each[start : start + 2] for each in padded}) for start in (2, 4))
    return padded == wholes or variety >= VARIED
