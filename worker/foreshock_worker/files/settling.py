"""Settles from all of a file's times what no single one can show."""

from contextlib import suppress
from datetime import date
from itertools import pairwise
from typing import Any

from foreshock.timestamps import rfc3339
from foreshock.values import DAY_MS
from foreshock_worker.clock import now_ms
from foreshock_worker.errors import UsageError, quoted
from foreshock_worker.formats.dates import Numbers, UnknownDateOrder, flags_for, in_order
from foreshock_worker.formats.epochs import RELATIVE_MS, YEAR_MS, is_modern, likely_spelling
from foreshock_worker.formats.rejection import Rejection
from foreshock_worker.formats.settings import DATE_ORDERS, DAY_FIRST, YEAR_FIRST, Input
from foreshock_worker.formats.times import TimeReader, time_text

# Enough of a file's times to find where most of them lie.
SAMPLE = 10_000
# A stray time is further from the rest than a year, and than this many times their own span.
STRAY_SPANS = 3


class DateSurvey(TimeReader):
    """Collects the dates whose order is open, each with a text in which it stood."""

    def __init__(self, given: Input) -> None:
        super().__init__(given)
        self.dates: dict[Numbers, str] = {}

    def read(self, value: Any, message: Any) -> int:
        with suppress(Rejection):
            try:
                super().read(value, message)
            except UnknownDateOrder as open_date:
                self.dates.setdefault(open_date.numbers, open_date.text)
        return 0


def date_order(dates: dict[Numbers, str]) -> str:
    """The one order that fits all the dates of a file. Never a guess."""
    readings = {order: {each: _day(each, order) for each in dates} for order in DATE_ORDERS}
    # A date that fits no order is a bad row, and says nothing about the others.
    sound = [each for each in dates if any(days[each] for days in readings.values())]
    fitting = [order for order, days in readings.items() if all(days[each] for each in sound)]
    if not fitting:
        misfits = {next(each for each in sound if not days[each]) for days in readings.values()}
        shown = " and ".join(sorted(quoted(dates[each]) for each in misfits))
        orders = flags_for(list(DATE_ORDERS))
        raise UsageError(f"no order of day and month fits {shown}; correct one, or add {orders}")
    if YEAR_FIRST in fitting and fitting[1:] and _years_come_last(sound):
        fitting.remove(YEAR_FIRST)
    for each in sound:
        if len({readings[order][each] for order in fitting}) > 1:
            ways = " or ".join(dict.fromkeys(str(readings[order][each]) for order in fitting))
            raise UsageError(f"{quoted(dates[each])} could be {ways}; add {flags_for(fitting)}")
    return fitting[0] if sound else DAY_FIRST


def _day(numbers: Numbers, order: str) -> date | None:
    if order == YEAR_FIRST and (len(numbers[0]), len(numbers[2])) != (2, 2):
        return None
    try:
        return date(*in_order(numbers, order))
    except ValueError:
        return None


def _years_come_last(dates: list[Numbers]) -> bool:
    """Read year first, they would be in the future, or on one or two days of many years.

    Neither counts if the other reading would put them on one or two days of many years.
    """
    today = rfc3339(now_ms() + DAY_MS)
    firsts, thirds = ({each[place] for each in dates} for place in (0, 2))
    if any(str(_day(each, YEAR_FIRST)) > today for each in dates):
        return len(thirds) <= len(firsts) or len(firsts) > 2
    return len(thirds) <= 2 and len(thirds) < len(firsts)


def refuse_doubtful_numbers(times: TimeReader, first_ms: int) -> None:
    """Numbers are epochs if they start in our time, and relative if they start near zero."""
    if times.last_number is None or is_modern(first_ms):
        return
    numbers = list(map(time_text, [*times.numbers, times.last_number]))
    if spelling := likely_spelling(numbers):
        raise UsageError(
            f"the time {numbers[0]} looks like {spelling}. If it counts from 1970, "
            "or from a start of its own, name its unit, as in --time-unit s"
        )
    if abs(first_ms) >= RELATIVE_MS:
        raise UsageError(
            f"as epochs, times such as {numbers[0]} start at {rfc3339(first_ms)}; "
            "say what they are with --time-unit or --time-format"
        )


def year_end_ms(times_ms: list[int]) -> int | None:
    """Where the year should end, if ending it now has torn a log with no years in two.

    Read on 2 January, a log of 20 December to 10 January would have its last week a year early.
    """
    days = sorted({time_ms // DAY_MS for time_ms in times_ms})
    gap, before = max(((b - a, a) for a, b in pairwise(days)), default=(0, 0))
    return (before + 1) * DAY_MS if gap > 366 - (days[-1] - days[0]) + 1 else None


def bounds_without_strays(times_ms: list[int], first_ms: int, last_ms: int) -> tuple[int, int]:
    """The times that hang together: the middle four fifths, and all within reach of them.

    One stray time would stretch its key's history, and so inflate every lift.
    """
    tomorrow_ms = now_ms() + DAY_MS
    sample = sorted(times_ms[:: len(times_ms) // SAMPLE + 1])
    tenth = len(sample) // 10
    low_ms, high_ms = sample[tenth], sample[-1 - tenth]
    if is_modern(high_ms) and first_ms < RELATIVE_MS:
        # A clock that was never set, however many rows it wrote.
        low_ms = next(each for each in sample[tenth:] if each >= RELATIVE_MS)
    near = _reach_ms(low_ms, high_ms)
    if first_ms >= low_ms - near and last_ms <= min(high_ms + near, max(high_ms, tomorrow_ms)):
        return first_ms, last_ms
    for time_ms in sorted(each for each in times_ms if each > high_ms):
        # Ahead of the clock, less will do: such a time would age its key's whole past.
        least_ms = DAY_MS if high_ms < tomorrow_ms < time_ms else YEAR_MS
        if time_ms <= high_ms + _reach_ms(low_ms, high_ms, least_ms):
            high_ms = time_ms
    for time_ms in sorted((each for each in times_ms if each < low_ms), reverse=True):
        if time_ms >= low_ms - _reach_ms(low_ms, high_ms):
            low_ms = time_ms
    return low_ms, high_ms


def _reach_ms(low_ms: int, high_ms: int, least_ms: int = YEAR_MS) -> int:
    return max(least_ms, STRAY_SPANS * (high_ms - low_ms))
