"""Reads a time in any of the forms that senders use, as whole milliseconds since 1970.

The result is floored, and lies in the years 1 to 9999. Anything else is a Rejection.
"""

import re
from datetime import UTC, datetime, timedelta, tzinfo
from decimal import Decimal
from typing import Any

from foreshock.timestamps import is_time, unit_by_size_ns
from foreshock.values import LONGEST_MS
from foreshock_worker.formats.dates import read_date
from foreshock_worker.formats.fields import KafkaTime, as_text, described
from foreshock_worker.formats.rejection import Rejection
from foreshock_worker.formats.settings import DAY_FIRST, MONTH_FIRST, Input

# Past the end of the calendar.
NEVER_MS = LONGEST_MS
LONGEST_TEXT = 100
UNITS_NS = {"s": 1_000_000_000, "ms": 1_000_000, "us": 1000, "ns": 1}
EXCEL_EPOCH = datetime(1899, 12, 30)
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
ZONELESS_EPOCH = datetime(1970, 1, 1)
NUMBER = re.compile(r"[+-]?\d+([.,]\d*)?([eE]\+?\d\d?)?", re.ASCII)
CLOCK_TIME = re.compile(r"\d\d?:\d\d[\d:.,]*\s*([AP]M)?")

from_iso = datetime.fromisoformat


class TimeReader:
    """`day_order` is None until a setting, or a look at the whole file, has settled it."""

    def __init__(self, given: Input) -> None:
        by_look = given.time_format in (None, DAY_FIRST, MONTH_FIRST)
        self.format = None if by_look else given.time_format
        self.day_order = given.time_format if by_look else None
        self.zone = given.timezone
        self.in_excel_days = given.time_unit == "excel"
        self.unit_ns = UNITS_NS.get(given.time_unit or "", 0)
        self.usual = by_look and not self.in_excel_days
        self.day, self.day_ms = "1970-01-01", 0

    def read(self, value: Any) -> int:
        try:
            time_ms = self._read(value)
        except OverflowError:
            time_ms = NEVER_MS
        except ValueError:
            raise Rejection("bad_time", self._why_not(value)) from None
        if not is_time(time_ms):
            raise Rejection("bad_time", f"{described(value)} is outside the years 1 to 9999")
        return time_ms

    def read_in(self, text: str, start: int, end: int) -> int:
        """Like `read` of that part of the text, which for an epoch need not be cut out."""
        number = digits(text, start, end) if self.usual else -1
        if number >= 0 and is_time(time_ms := self._of_whole(number)):
            return time_ms
        return self.read(text[start:end])

    def _read(self, value: Any) -> int:
        """The forms that most events have come first; `_other` would read them too."""
        if self.usual:
            if type(value) is str:
                text = value
                if _looks_iso(text):
                    return self._of_iso(text)
                number = digits(text, 0, len(text))
                if number >= 0:
                    return self._of_whole(number)
            elif type(value) is int:
                return self._of_whole(value)
        return self._other(value)

    def _of_iso(self, text: str) -> int:
        """A UTC time on the same day as the last one needs no calendar."""
        in_day_ms = _utc_time_of_day_ms(text)
        if in_day_ms >= 0 and text.startswith(self.day):
            return self.day_ms + in_day_ms
        try:
            time_ms = self._of_moment(from_iso(text))
        except ValueError:
            return self._other(text)
        if in_day_ms >= 0:
            self.day, self.day_ms = text[:10], time_ms - in_day_ms
        return time_ms

    def _other(self, value: Any) -> int:
        if type(value) is KafkaTime:
            return int(value)
        if hasattr(value, "to_unix_nano"):  # msgpack's Timestamp
            return int(value.to_unix_nano() // 1_000_000)
        text = time_text(value)
        if self.format is not None:
            return self._of_moment(_by_format(text, self.format))
        if NUMBER.fullmatch(text):
            return self._of_number(text)
        return self._of_moment(_by_look(text, self.day_order, self.zone))

    def _of_moment(self, moment: datetime) -> int:
        if moment.tzinfo is not None:
            since = moment - EPOCH
        elif self.zone is UTC:
            since = moment - ZONELESS_EPOCH
        else:
            since = moment.replace(tzinfo=self.zone) - EPOCH
        days, seconds, micros = since.days, since.seconds, since.microseconds
        return days * 86_400_000 + seconds * 1000 + micros // 1000

    def _of_whole(self, number: int) -> int:
        unit_ns = self.unit_ns or unit_by_size_ns(number)
        if unit_ns == 1_000_000:
            return number
        if unit_ns < 1_000_000:
            return number // (1_000_000 // unit_ns)
        return number * 1000 if is_time(number) else NEVER_MS

    def _of_number(self, text: str) -> int:
        exact: Any = Decimal(text.replace(",", "."))
        if self.in_excel_days:
            return self._of_moment(EXCEL_EPOCH + timedelta(milliseconds=round(exact * 86_400_000)))
        unit_ns = self.unit_ns or unit_by_size_ns(int(exact))
        if 10 ** exact.as_tuple().exponent * unit_ns > UNITS_NS["s"]:
            raise Rejection("bad_time", f"{text} has lost digits, as happens in a spreadsheet")
        numerator, denominator = exact.as_integer_ratio()
        return int(numerator * unit_ns // (denominator * 1_000_000))

    def _why_not(self, value: Any) -> str:
        if self.format is not None:
            return f"{described(value)} does not fit the time format {self.format!r}"
        if type(value) is str and CLOCK_TIME.fullmatch(value):
            return f"{described(value)} has no date; join two fields with --time-field DATE+TIME"
        return f"{described(value)} is not a time that can be read without --time-format"


def time_text(value: Any) -> str:
    """A time as text. The parts of `a+b` are seconds and nanoseconds, or a date and a time."""
    if type(value) is tuple:
        parts = [time_text(part) for part in value]
        if len(parts) == 2 and parts[0].isdecimal() and parts[1].isdecimal() and len(parts[0]) > 8:
            return f"{parts[0]}.{parts[1].zfill(9)}"
        return " ".join(parts)
    if type(value) is float:
        # The shortest digits that give this float: 0.123 is a little under that in binary.
        text = format(Decimal(repr(value)), "f")
    else:
        text = as_text(value).strip() if type(value) in (str, int, bytes) else ""
    return text if len(text) <= LONGEST_TEXT else ""


def _looks_iso(text: str) -> bool:
    """`fromisoformat` alone would take some epochs for dates."""
    return len(text) >= 16 and text[4] == "-" and text[13] == ":" and text[10] in "T "


def digits(text: str, start: int, end: int) -> int:
    """The number that 1 to 18 digits spell there, or -1."""
    if not 0 < end - start <= 18:
        return -1
    number = 0
    for index in range(start, end):
        digit = ord(text[index]) - ord("0")
        if not 0 <= digit <= 9:
            return -1
        number = number * 10 + digit
    return number


def _utc_time_of_day_ms(text: str) -> int:
    """From an ISO time that ends `HH:MM:SSZ` or `HH:MM:SS.fffZ`, with any decimals; else -1."""
    end = len(text) - 1
    if end < 19 or text[end] != "Z" or text[16] != ":":
        return -1
    hour, minute, second = digits(text, 11, 13), digits(text, 14, 16), digits(text, 17, 19)
    if not (0 <= hour < 24 and 0 <= minute < 60 and 0 <= second < 60):
        return -1
    millis = 0
    if end > 19:
        if end < 23 or text[19] != "." or digits(text, 20, end) < 0:
            return -1
        millis = digits(text, 20, 23)
    return ((hour * 60 + minute) * 60 + second) * 1000 + millis


def _by_look(text: str, day_order: str | None, local: tzinfo) -> datetime:
    if text[8:9] == "T" and text[:8].isdecimal():  # 20260301T100000Z
        return from_iso(text)
    return read_date(text, day_order, local)


def _by_format(text: str, time_format: str) -> datetime:
    try:
        return datetime.strptime(text, time_format)
    except ValueError:
        # RFC 3339 with its offset can mean nothing else.
        if _looks_iso(text) and (moment := from_iso(text)).tzinfo:
            return moment
        raise
