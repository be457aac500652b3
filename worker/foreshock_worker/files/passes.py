"""Reads one file. What a pass shows about the whole file is settled, and then it is read again."""

from dataclasses import replace
from typing import Any

from foreshock_worker.errors import UsageError, listed
from foreshock_worker.files import settling
from foreshock_worker.files.account import Account
from foreshock_worker.files.contents import Contents
from foreshock_worker.formats.catalogue import FORMATS
from foreshock_worker.formats.dates import UnknownDateOrder
from foreshock_worker.formats.events import ONE_SEQUENCE, Events
from foreshock_worker.formats.mapper import Mapper, TimeSurvey
from foreshock_worker.formats.protocol import Format
from foreshock_worker.formats.rejection import MOST_BAD_ROWS, Rejection
from foreshock_worker.formats.shape import Shape
from foreshock_worker.formats.sink import ALL_TIME, SAMPLE_SIZE, Sink
from foreshock_worker.formats.times import TimeReader


class FileSink(Sink):
    """Counts bad rows and goes on, until so many are bad that the rest is not worth the wait."""

    def __init__(self, events: Events, bounds: tuple[int, int], label: str, patient: bool) -> None:
        super().__init__(events, *bounds, SAMPLE_SIZE)
        self.faults = Account()
        self._label, self._patient = label, patient
        self._start, self._bad = len(events), 0

    def reject(self, rejection: Rejection) -> None:
        if isinstance(rejection, UnknownDateOrder):
            raise rejection
        detail = f"in {self.part}, {rejection.detail}" if self.part else rejection.detail
        self.faults.reject(f"{self._label} {self.place}", rejection.reason, detail)
        self._bad += 1
        if self._bad > MOST_BAD_ROWS and not (self._patient and len(self.keys) > self._start):
            raise UsageError(
                f"over {MOST_BAD_ROWS:,} rows cannot be read, which is the limit; "
                f"the first is {self.faults.examples[0].partition(', ')[2]}"
            )


class FileReader:
    """With `patient`, any number of bad rows is borne, as long as there are good ones."""

    def __init__(self, contents: Contents, format: Format, events: Events, patient: bool) -> None:
        self._contents, self._format, self._patient = contents, format, patient
        self._events, self._start = events, len(events)
        # What the passes settle.
        self._shape: Shape = format.shape
        self._bounds = ALL_TIME
        self._until_ms: int | None = None
        self._columns: list[str] = []

    def read(self, account: Account) -> None:
        try:
            self._pass()
        except UnknownDateOrder:
            self._settle_date_order()
        if self._sink.first_ms <= self._sink.last_ms:
            self._settle_keys()
            self._settle_times()
        self._report(account)

    def _pass(self) -> None:
        self._events.truncate(self._start)
        self._times = TimeReader(self._shape.input, self._until_ms)
        self._sink = self._new_sink(self._events)
        self._format.read(self._contents, self._mapper, self._sink)

    def _new_sink(self, events: Events) -> FileSink:
        label = f"{self._contents.name}, {FORMATS[self._shape.format].unit}"
        return FileSink(events, self._bounds, label, self._patient)

    def _mapper(self, header: Any = None) -> Mapper:
        self._columns = header.names if header else []
        return Mapper(self._shape, self._times, _no_kafka_key, header)

    def _settle_date_order(self) -> None:
        """Rows that `where` leaves out are evidence too."""
        survey = settling.DateSurvey(self._shape.input)

        def surveyor(header: Any = None) -> Mapper:
            return TimeSurvey(self._shape, survey, _no_kafka_key, header)

        self._format.read(self._contents, surveyor, self._new_sink(Events()))
        given = replace(self._shape.input, time_format=settling.date_order(survey.dates))
        self._shape = self._shape._replace(input=given)
        self._pass()

    def _settle_keys(self) -> None:
        """If other events have keys, those without are bad rows."""
        if 0 < self._sink.keyless < len(self._events) - self._start:
            self._shape = self._shape._replace(key_is_optional=False)
            self._pass()

    def _settle_times(self) -> None:
        if self._times.has_supplied_year:
            self._until_ms = settling.year_end_ms(self._times_ms())
            if self._until_ms:
                self._pass()
        first_ms, last_ms = self._sink.first_ms, self._sink.last_ms
        low_ms, high_ms = settling.bounds_without_strays(self._times_ms(), first_ms, last_ms)
        settling.refuse_doubtful_numbers(self._times, max(first_ms, low_ms))
        if low_ms > first_ms or high_ms < last_ms:
            self._bounds = low_ms, high_ms
            self._pass()

    def _times_ms(self) -> list[int]:
        return self._events.times_ms[self._start :] if self._start else self._events.times_ms

    def _report(self, account: Account) -> None:
        sink = self._sink
        if sink.keyless:
            advice = "name the key with --key-field"
            if self._columns:
                advice = f"give --key-field one of {listed(self._columns)}"
            account.notes.append(
                f"{self._contents.name} has no key, so it is one sequence, {ONE_SEQUENCE!r}; "
                f"to keep devices apart, {advice}"
            )
        account.add_faults(sink.faults)
        account.samples.append(sink.sample)
        account.originals = sink.originals | account.originals
        account.filtered += sink.filtered
        account.ignored += sink.ignored
        account.null += sink.null


def _no_kafka_key(_: Any) -> None:
    return None
