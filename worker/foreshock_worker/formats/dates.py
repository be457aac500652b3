"""Dates as people and programs write them: `28.02.2026 23:59`, `Sun Mar 01 10:00:00 CST 2026`."""

import re
from collections.abc import Callable
from datetime import UTC, datetime, timedelta, tzinfo
from functools import cache

from foreshock_worker.errors import quoted
from foreshock_worker.formats.rejection import Rejection
from foreshock_worker.formats.settings import DAY_FIRST, MONTH_FIRST, YEAR_FIRST, zone

MONTH_NAMES = (
    "january february march april may june july august september october november december"
)
MONTHS = {
    name[:length]: number
    for number, name in enumerate(MONTH_NAMES.split(), 1)
    for length in (3, 4, len(name))
}
# As in POSIX: 68 is 2068, and 69 is 1969.
LAST_SHORT_YEAR = 68
# Stands for the year of a date that names none. It has a 29 February.
ANY_YEAR = 4

DATE = r"""
    (?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,?\s+)?
    (?: (?P<year>\d{4})[-/.]\s?(?P<month>\d\d?)[-/.]\s?(?P<day>\d\d?)
      | (?P<first>\d\d?)[-/.]\s?(?P<second>\d\d?)[-/.]\s?(?P<third>\d{4}|\d\d)
      | (?P<day3>\d\d?)(?:st|nd|rd|th)?[-/. ]+(?P<name3>[a-z]+)[-/., ]+(?P<year3>\d{4}|\d\d)
      | (?P<name4>[a-z]+)\.?\s+(?P<day4>\d\d?)(?:st|nd|rd|th)?(?:,?\s+(?P<year4>\d{4})|(?=\s))
    )
    (?: (?:[t_:]|,?\s+(?:@\s+|at\s+)?)
        (?P<hour>\d\d?)[:.](?P<minute>\d\d)(?:[:.](?P<seconds>\d\d)(?:[.,](?P<decimals>\d+))?)?
        \s*(?:(?P<half>[ap])\.?m\.?)?
        \s*(?P<utc>z|utc|gmt)?(?P<offset>[+-]\d\d:?(?:\d\d)?)?
        (?(offset)(?:\s+[a-z]{3,5}|\s*\[[\w/+-]+\]|\s+\([\w ]+\))?)
        (?(utc)|(?(offset)|(?P<abbreviation>[a-z]{3,5})?))
        (?(name4)(?(year4)|(?:\s+(?P<year5>\d{4}))?))
    )?
"""

# The three numbers of a date whose order the text does not show.
Numbers = tuple[str, str, str]
# Gives the latest moment, in UTC with no zone, that a date with no year can be.
Latest = Callable[[], datetime]


class UnknownDateOrder(Rejection):
    """The date's numbers could be in several orders, for all that one value can tell."""

    def __init__(self, text: str, numbers: Numbers) -> None:
        orders = [DAY_FIRST, MONTH_FIRST] + [YEAR_FIRST] * (len(numbers[2]) == 2)
        super().__init__("bad_time", f"{quoted(text)} needs {flags_for(orders)}")
        self.text, self.numbers = text, numbers


def flags_for(orders: list[str]) -> str:
    return " or ".join(f"--time-format {order}" for order in orders)


@cache
def _pattern() -> re.Pattern[str]:
    """Compiled on first use, since most input never needs it."""
    return re.compile(DATE, re.VERBOSE | re.IGNORECASE)


def read_date(text: str, order: str | None, local: tzinfo, latest: Latest) -> datetime:
    """The moment, with no zone unless the text names one. ValueError if it is not a date.

    A date with no year is the last such date up to `latest`.
    """
    found = _pattern().fullmatch(text)
    if not found:
        raise ValueError(text)
    year, month, day = _calendar_day(found, order)
    hour, second = int(found["hour"] or 0), int(found["seconds"] or 0)
    micros = int((found["decimals"] or "")[:6].ljust(6, "0"))
    if found["half"]:
        if hour > 12:
            raise ValueError(text)
        hour = hour % 12 + (12 if found["half"] in "pP" else 0)
    if second == 60:  # A leap second stays in its minute.
        second, micros = 59, 999_999
    named = zone(found["offset"] or "UTC") if found["offset"] or found["utc"] else None
    moment = datetime(year, month, day, hour, int(found["minute"] or 0), second, micros, named)
    return _placed(moment, found["abbreviation"], local, latest)


def read_by_format(text: str, format: str, local: tzinfo, latest: Latest) -> datetime:
    """As `strptime`, which itself drops the zone that `%Z` names, and knows few."""
    abbreviation = None
    if "%Z" in format:
        words = [word for word in re.findall(r"\b[A-Z]{3,5}\b", text) if word.lower() not in MONTHS]
        name = words[-1] if words else "Z"
        format, abbreviation = format.replace("%Z", name), None if "%z" in format else name
    if not re.search("%[YyGcx]", format):
        # With no day either, all the times are on one, and there is no year to look for.
        year = ANY_YEAR if re.search("%[dj]", format) else 1970
        text, format = f"{year:04} {text}", f"%Y {format}"
    return _placed(datetime.strptime(text, format), abbreviation, local, latest)


def _placed(moment: datetime, abbreviation: str | None, local: tzinfo, latest: Latest) -> datetime:
    if moment.year == ANY_YEAR:
        moment = _in_latest_year(moment, latest())
    return _in_zone(moment, abbreviation.upper(), local) if abbreviation else moment


def _in_latest_year(moment: datetime, latest: datetime) -> datetime:
    """A day is allowed for, since the time may be in any zone, and its clock may be fast."""
    year, until = latest.year + 1, latest.replace(tzinfo=moment.tzinfo) + timedelta(days=1)
    while True:
        try:
            if (dated := moment.replace(year=year)) <= until:
                return dated
        except ValueError:  # That year has no 29 February.
            if year < ANY_YEAR:
                raise
        year -= 1


def _in_zone(moment: datetime, abbreviation: str, local: tzinfo) -> datetime:
    """`CST` and `IST` each name several zones, so one is read only if `timezone` bears it out."""
    if abbreviation in ("UTC", "GMT", "Z"):
        return moment.replace(tzinfo=UTC)
    for fold in (0, 1):
        placed = moment.replace(tzinfo=local, fold=fold)
        if placed.tzname() == abbreviation:
            return placed
    raise Rejection(
        "bad_time",
        f"{moment} is marked {abbreviation}, which {local} is not at that time; "
        "name the zone with --timezone, such as Europe/Oslo for CET and CEST",
    )


def _calendar_day(found: re.Match[str], order: str | None) -> tuple[int, int, int]:
    if found["year"]:
        return int(found["year"]), int(found["month"]), int(found["day"])
    if found["first"]:
        numbers = found["first"], found["second"], found["third"]
        if order is None:
            raise UnknownDateOrder(found[0], numbers)
        return in_order(numbers, order)
    month = MONTHS.get((found["name3"] or found["name4"]).lower(), 0)
    digits = found["year3"] or found["year4"] or found["year5"]
    return _year(digits) if digits else ANY_YEAR, month, int(found["day3"] or found["day4"])


def in_order(numbers: Numbers, order: str) -> tuple[int, int, int]:
    """The year, the month and the day."""
    first, second, third = numbers
    if order == YEAR_FIRST:
        return _year(first), int(second), int(third)
    month, day = (first, second) if order == MONTH_FIRST else (second, first)
    return _year(third), int(month), int(day)


def _year(digits: str) -> int:
    century = 0 if len(digits) == 4 else 2000 if int(digits) <= LAST_SHORT_YEAR else 1900
    return century + int(digits)
