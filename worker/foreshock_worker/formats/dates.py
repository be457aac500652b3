"""Dates as people and spreadsheets write them: `28.02.2026 23:59`, `Feb 28, 2026 11:59 PM`."""

import re
from collections.abc import Iterable
from datetime import datetime, tzinfo
from functools import cache

from foreshock_worker.errors import UsageError, quoted
from foreshock_worker.formats.rejection import Rejection
from foreshock_worker.formats.settings import DAY_FIRST, MONTH_FIRST, zone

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

DATE = r"""
    (?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,?\s+)?
    (?: (?P<year>\d{4})[-/.]\s?(?P<month>\d\d?)[-/.]\s?(?P<day>\d\d?)
      | (?P<first>\d\d?)[-/.]\s?(?P<second>\d\d?)(?:[/.]\s?|-(?=\d{4}))(?P<year2>\d{4}|\d\d)
      | (?P<day3>\d\d?)(?:st|nd|rd|th)?[-/. ]+(?P<name3>[a-z]+)[-/., ]+(?P<year3>\d{4}|\d\d)
      | (?P<name4>[a-z]+)\.?\s+(?P<day4>\d\d?)(?:st|nd|rd|th)?,?\s+(?P<year4>\d{4})
    )
    (?: (?:[t_:]|,?\s+(?:@\s+|at\s+)?)
        (?P<hour>\d\d?)[:.](?P<minute>\d\d)(?:[:.](?P<seconds>\d\d)(?:[.,](?P<decimals>\d+))?)?
        \s*(?:(?P<half>[ap])\.?m\.?)?
        \s*(?P<utc>z|utc|gmt)?(?P<offset>[+-]\d\d:?(?:\d\d)?)?(?(offset)(?:\s+[a-z]{3,5})?)
        (?(utc)|(?(offset)|(?P<abbreviation>[a-z]{3,5})?))
    )?
"""


class UnknownDayOrder(Rejection):
    """The date could be day-first or month-first, for all that one value can tell."""

    def __init__(self, text: str) -> None:
        super().__init__(
            "bad_time",
            f"{quoted(text)} needs --time-format {DAY_FIRST} or --time-format {MONTH_FIRST}",
        )


@cache
def _pattern() -> re.Pattern[str]:
    """Compiled on first use, since most input never needs it."""
    return re.compile(DATE, re.VERBOSE | re.IGNORECASE)


def read_date(text: str, day_order: str | None, local: tzinfo) -> datetime:
    """The moment, with no zone unless the text names one. ValueError if it is not a date."""
    found = _pattern().fullmatch(text)
    if not found:
        raise ValueError(text)
    year, month, day = _calendar_day(found, day_order)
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
    return _in_zone(moment, found["abbreviation"], local) if found["abbreviation"] else moment


def _in_zone(moment: datetime, abbreviation: str, local: tzinfo) -> datetime:
    """`CST` and `IST` each name several zones, so one is read only if `timezone` bears it out."""
    for fold in (0, 1):
        placed = moment.replace(tzinfo=local, fold=fold)
        if placed.tzname() == abbreviation.upper():
            return placed
    raise Rejection(
        "bad_time",
        f"{moment} is marked {abbreviation}, which {local} is not at that time; "
        "name the zone with --timezone, such as Europe/Oslo for CET and CEST",
    )


def _calendar_day(found: re.Match[str], day_order: str | None) -> tuple[int, int, int]:
    if found["year"]:
        return int(found["year"]), int(found["month"]), int(found["day"])
    if found["first"]:
        if day_order is None:
            raise UnknownDayOrder(found[0])
        day, month = int(found["first"]), int(found["second"])
        if day_order == MONTH_FIRST:
            day, month = month, day
    else:
        day = int(found["day3"] or found["day4"])
        month = MONTHS.get((found["name3"] or found["name4"]).lower(), 0)
    digits = found["year2"] or found["year3"] or found["year4"]
    century = 0 if len(digits) == 4 else 2000 if int(digits) <= LAST_SHORT_YEAR else 1900
    return century + int(digits), month, day


def settle_day_order(texts: Iterable[str]) -> str:
    """Whether all the dates of a file are day-first or month-first. Never a guess."""
    proofs: dict[str, str] = {}
    doubtful = None
    for text in texts:
        found = _pattern().fullmatch(text.strip())
        if not found or not found["first"]:
            continue
        first, second = int(found["first"]), int(found["second"])
        if min(first, second) <= 12 < max(first, second) <= 31:
            proofs.setdefault(DAY_FIRST if first > second else MONTH_FIRST, text)
        elif first != second:
            doubtful = doubtful or text
    advice = f"add --time-format {DAY_FIRST} or --time-format {MONTH_FIRST}"
    if len(proofs) == 2:
        both = " but ".join(f"{quoted(text)} is {order}" for order, text in proofs.items())
        raise UsageError(f"{both}; correct one, or {advice}")
    if doubtful and not proofs:
        raise UsageError(f"dates such as {quoted(doubtful)} can be read both ways; {advice}")
    return next(iter(proofs), DAY_FIRST)
