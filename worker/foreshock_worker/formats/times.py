"""Reads a time in any of the forms that senders use, as whole milliseconds since 1970.

The result is floored, and lies in the years 1 to 9999. Anything else is a Rejection.
"""

import re
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from functools import partial
from typing import Any

from foreshock.timestamps import is_time, rfc3339, unit_by_size_ns
from foreshock.values import LONGEST_MS
from foreshock_worker.clock import now_ms
from foreshock_worker.formats.dates import read_by_format, read_date
from foreshock_worker.formats.epochs import (
    EPOCHS,
    MODERN_MS,
    RELATIVE_MS,
    SECOND_NS,
    likely_spelling,
)
from foreshock_worker.formats.fields import Millis, Unset, as_text, described
from foreshock_worker.formats.rejection import Rejection
from foreshock_worker.formats.settings import DATE_ORDERS, Input
from foreshock_worker.formats.spelling import as_it_looks

# Past the end of the calendar.
NEVER_MS = LONGEST_MS
# For "no time", Go and .NET write the year 1, Windows 1601, SQL Server 1753, a spreadsheet 1900.
PLACEHOLDERS_END_MS = -2_177_452_800_000
LONGEST_TEXT = 100
MOST_NUMBERS_KEPT = 1000
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
ZONELESS_EPOCH = datetime(1970, 1, 1)
NUMBER = re.compile(r"[+-]?\d+([.,]\d*)?([eE]\+?\d\d?)?", re.ASCII)
CLOCK_TIME = re.compile(r"\d\d?:\d\d[\d:.,]*\s*([AP]M)?")
# .NET's own way. The offset only says where the sender was.
DOT_NET = re.compile(r"/Date\((-?\d+)([+-]\d{4})?\)/", re.ASCII)
COMPACT = re.compile(r"\d{8}[T _-]\d{6}", re.ASCII)

from_iso = datetime.fromisoformat


class TimeReader:
    """A date with no year is placed by its message's timestamp, or in a file by `until_ms`."""

    def __init__(self, given: Input, until_ms: int | None = None) -> None:
        by_look = given.time_format is None or given.time_format in DATE_ORDERS
        self.format = None if by_look else given.time_format
        self.order = given.time_format if by_look else None
        self.zone = given.timezone
        self.epoch = EPOCHS.get(given.time_unit or "")
        self.unit_ns = self.epoch.unit_ns if self.epoch else 0
        self.usual = by_look and not (self.epoch and self.epoch.origin_ms)
        self.until_ms = until_ms
        self.has_supplied_year = False
        self.doubtful_from_ms, self.doubtful_until_ms = RELATIVE_MS, MODERN_MS
        # The last ISO day, and the last minute of a syslog stamp, with the times of their starts.
        self.day, self.day_ms = "1970-01-01", 0
        self.minute, self.minute_ms = "none", 0
        # The first numbers, and the last, whose unit was taken from their size, as written.
        self.numbers: list[Any] = []
        self.number_room = MOST_NUMBERS_KEPT
        self.last_number: Any = None

    def read(self, value: Any, message: Any) -> int:
        try:
            time_ms = self._read(value, message)
        except OverflowError:
            time_ms = NEVER_MS
        except ValueError:
            raise Rejection("bad_time", self._why_not(value)) from None
        if not is_time(time_ms):
            detail = f"{described(value)} is outside the years 1 to 9999"
            raise Rejection("bad_time", detail + self._looks_like(value))
        return time_ms

    def first_real(self, values: list[Any], message: Any) -> int:
        """The first time that is neither zero nor a placeholder. Zero will do if all else fails."""
        found_zero = False
        for value in values:
            time_ms = self.read(value, message)
            if time_ms > PLACEHOLDERS_END_MS and time_ms != 0:
                return time_ms
            found_zero = found_zero or (time_ms == 0 and type(value) is not Unset)
        if not found_zero:
            raise Rejection(
                "no_time", f"{described(values[0])} is what a sender writes for no time"
            )
        return 0

    def out_of_range(self, value: Any, time_ms: int, message: Any) -> Rejection:
        """A message's time is bounded by the clock, and a row's by the rest of its file."""
        if message is None:
            return Rejection("bad_time", f"{rfc3339(time_ms)} is far from the file's other times")
        detail = f"{rfc3339(time_ms)} is too far ahead of the clock"
        return Rejection("future", detail + self._looks_like(value))

    def read_in(self, text: str, start: int, end: int) -> int:
        """Like `read` of that part of the text, which for an epoch need not be cut out."""
        number = digits(text, start, end) if self.usual else -1
        if number >= 0 and is_time(time_ms := self._of_whole(number)):
            return time_ms
        return self.read(text[start:end], None)

    def _read(self, value: Any, message: Any) -> int:
        """The forms that most events have come first; `_other` would read them too."""
        if type(value) is Millis:
            return value
        if self.usual:
            if type(value) is str:
                text = value
                if _looks_iso(text):
                    return self._of_iso(text, message)
                number = digits(text, 0, len(text))
                if number >= 0:
                    return self._of_epoch(self._of_whole(number), text, message)
                if len(text) == 15 and text[12] == ":" and text[3] == " ":
                    return self._of_syslog_stamp(text, message)
            elif type(value) is int:
                return self._of_epoch(self._of_whole(value), value, message)
        return self._other(value, message)

    def _of_iso(self, text: str, message: Any) -> int:
        """A UTC time on the same day as the last one needs no calendar."""
        in_day_ms = _utc_time_of_day_ms(text)
        if in_day_ms >= 0 and text.startswith(self.day):
            return self.day_ms + in_day_ms
        try:
            time_ms = self._of_moment(from_iso(text))
        except ValueError:
            return self._other(text, message)
        if in_day_ms >= 0:
            self.day, self.day_ms = text[:10], time_ms - in_day_ms
        return time_ms

    def _of_syslog_stamp(self, text: str, message: Any) -> int:
        """Nor does `Mar  1 10:00:00` in the same minute as the last one."""
        second = digits(text, 13, 15)
        if not 0 <= second < 60:
            return self._other(text, message)
        if not text.startswith(self.minute):
            self.minute_ms = self._other(text, message) - second * 1000
            self.minute = text[:13]
        return self.minute_ms + second * 1000

    def _other(self, value: Any, message: Any) -> int:
        if type(value) is Unset:
            return 0
        if hasattr(value, "to_unix_nano"):  # msgpack's Timestamp
            return int(value.to_unix_nano() // 1_000_000)
        text = time_text(value)
        if self.format is not None:
            return self._of_moment(self._by_format(text, self.format, message))
        if NUMBER.fullmatch(text):
            return self._of_epoch(self._of_number(text), text, message)
        if dot_net := DOT_NET.fullmatch(text):
            return int(dot_net[1])
        if COMPACT.match(text) or (text[8:9] == "T" and text[:8].isdecimal()):
            return self._of_moment(from_iso(text))
        return self._of_moment(
            read_date(text, self.order, self.zone, partial(self._latest, message))
        )

    def _by_format(self, text: str, format: str, message: Any) -> datetime:
        try:
            return read_by_format(text, format, self.zone, partial(self._latest, message))
        except ValueError:
            # RFC 3339 with its offset can mean nothing else.
            if _looks_iso(text) and (moment := from_iso(text)).tzinfo:
                return moment
            raise

    def _latest(self, message: Any) -> datetime:
        """By a message's own timestamp, its year is the same whenever it is read."""
        self.has_supplied_year = True
        kind, stamp_ms = (0, 0) if message is None else message.timestamp()
        latest_ms = stamp_ms if kind and stamp_ms > MODERN_MS else self.until_ms or now_ms()
        return ZONELESS_EPOCH + timedelta(milliseconds=latest_ms)

    def _of_moment(self, moment: datetime) -> int:
        if moment.tzinfo is not None:
            since = moment - EPOCH
        elif self.zone is UTC:
            since = moment - ZONELESS_EPOCH
        else:
            since = moment.replace(tzinfo=self.zone) - EPOCH
        days, seconds, micros = since.days, since.seconds, since.microseconds
        return days * 86_400_000 + seconds * 1000 + micros // 1000

    def _of_epoch(self, time_ms: int, written: Any, message: Any) -> int:
        """A file's numbers are kept to be judged together. A message's must stand alone."""
        if self.unit_ns:
            return time_ms
        if message is None:
            self.last_number = written
            if self.number_room:
                self.number_room -= 1
                self.numbers.append(written)
        elif self.doubtful_from_ms <= time_ms < self.doubtful_until_ms:
            advice = self._looks_like(written) or "; if that is right, name its --time-unit"
            raise Rejection("bad_time", f"as an epoch, {written} is {rfc3339(time_ms)}{advice}")
        return time_ms

    def _of_whole(self, number: int) -> int:
        unit_ns = self.unit_ns or unit_by_size_ns(number)
        if unit_ns == 1_000_000:
            return number
        if unit_ns < 1_000_000:
            return number // (1_000_000 // unit_ns)
        return number * 1000 if is_time(number) else NEVER_MS

    def _of_number(self, text: str) -> int:
        exact: Any = Decimal(text.replace(",", "."))
        unit_ns = self.unit_ns or unit_by_size_ns(int(exact))
        origin_ms = self.epoch.origin_ms if self.epoch else 0
        if self.epoch and self.epoch.in_days:
            on_the_clock = timedelta(milliseconds=round(exact * unit_ns / 1_000_000) + origin_ms)
            return self._of_moment(ZONELESS_EPOCH + on_the_clock)
        if 10 ** exact.as_tuple().exponent * unit_ns > SECOND_NS:
            raise Rejection("bad_time", f"{text} has lost digits, as happens in a spreadsheet")
        numerator, denominator = exact.as_integer_ratio()
        return int(numerator * unit_ns // (denominator * 1_000_000) + origin_ms)

    def _looks_like(self, value: Any) -> str:
        text = "" if self.unit_ns or self.format else time_text(value)
        spelling = likely_spelling([text]) if NUMBER.fullmatch(text) else None
        return f"; it looks like {spelling}" if spelling else ""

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
        text = as_it_looks(as_text(value)) if type(value) in (str, int, bytes) else ""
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
