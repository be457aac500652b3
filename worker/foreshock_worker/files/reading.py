"""Reads files into events, settling for each file what no single row can."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from foreshock_worker.advice.unmatched import unmatched
from foreshock_worker.config import Config
from foreshock_worker.errors import UsageError, counted, listed
from foreshock_worker.files.contents import Contents, name_of
from foreshock_worker.files.items import item_names
from foreshock_worker.files.rows import Baskets, read_json_lines, read_rows
from foreshock_worker.files.table import find_header
from foreshock_worker.files.tally import Faults, Tally
from foreshock_worker.formats.dates import UnknownDayOrder, settle_day_order
from foreshock_worker.formats.events import ONE_SEQUENCE, Events
from foreshock_worker.formats.layout import Layout
from foreshock_worker.formats.mapper import Mapper
from foreshock_worker.formats.payloads import parser_of
from foreshock_worker.formats.rejection import Rejection
from foreshock_worker.formats.settings import Files, Selection
from foreshock_worker.formats.sources import file_layout
from foreshock_worker.formats.times import NEVER_MS, time_text
from foreshock_worker.progress import say

# Takes every record of a file through its mapper. It can be run again.
Pass = Callable[[Faults], None]
# A spreadsheet's numbers for the years 1990 to 2089, if they are taken for seconds.
DAY_NUMBERS_MS = range(32_874_000, 69_399_000)


def read_events(paths: Sequence[str], config: Config) -> Events:
    """The files' events. A bad row stops the command, unless `skip-bad-rows` is set."""
    events, tally = read_files(paths, config)
    for line in tally.notes + tally.examples:
        say(line)
    if bad := tally.reasons.total():
        if not events:
            raise UsageError(f"{counted(bad, 'row')} cannot be read, and no other gave an event")
        if not config.get(Files).skip_bad_rows:
            advice = "add --skip-bad-rows to go on with the rest"
            raise UsageError(f"{counted(bad, 'row')} cannot be read; {advice}")
        say(f"Skipped {counted(bad, 'bad row')}.")
    if left_out := tally.left_out():
        say(f"Left out {left_out}.")
    if not events and tally.filtered:
        raise UsageError(_all_filtered(paths, config))
    if not events:
        raise UsageError("no event is left" if left_out else "the input has no events")
    if not tally.ignored:
        for line in unmatched("--ignore", config.get(Selection).ignore, events.types):
            say(line)
    return events


def _all_filtered(paths: Sequence[str], config: Config) -> str:
    """Spells out the conditions, since a preset brings some that the user never typed."""
    conditions = sorted({each for path in paths for each in file_layout(path, config).where})
    if not conditions:
        return "no event is left"
    return f"no event is left by {listed(conditions)}; values are compared whole, and case matters"


def read_files(paths: Sequence[str], config: Config, sample_size: int = 0) -> tuple[Events, Tally]:
    """All the events that can be read, and an account of the rest."""
    events, tally, baskets = Events(), Tally(), Baskets()
    for path in paths:
        layout = file_layout(path, config)
        try:
            file = _File(Contents(path, config.get(Files).encoding), layout, baskets)
            file.read(events, tally, sample_size)
        except UsageError as error:
            raise UsageError(f"{name_of(path)}: {error}") from None
    return events, tally


def _has_no_year(time_format: str | None) -> bool:
    return time_format is not None and "%" in time_format and not re.search("%[YyGcx]", time_format)


class _File:
    def __init__(self, contents: Contents, layout: Layout, baskets: Baskets) -> None:
        self.name = contents.name
        self.contents = contents
        self.layout = layout
        self.baskets = baskets
        self.format = layout.input.input_format or contents.format()
        self.mapper = Mapper(layout)
        self.key_advice = "name the key with --key-field"
        self.columns: list[str] = []
        self.one_pass = self._open()

    def read(self, events: Events, tally: Tally, sample_size: int) -> None:
        mapper, start = self.mapper, len(events)
        mapper.sample_size = sample_size
        mapper.key_is_optional = self.layout.key_is_default and self.format != "csv"
        mapper.key_is_optional |= mapper.key is not None and not mapper.key.choices
        try:
            faults = self._run(events, start)
        except UnknownDayOrder:
            mapper.times.day_order = settle_day_order(self._written_times())
            faults = self._run(events, start)
        if 0 < mapper.keyless < len(events) - start:
            # Other events have keys, so those without are bad rows.
            mapper.key_is_optional = False
            faults = self._run(events, start)
        if mapper.keyless:
            tally.notes.append(
                f"{self.name} has no key, so it is one sequence, {ONE_SEQUENCE!r}; "
                f"to keep devices apart, {self.key_advice}"
            )
        if _has_no_year(self.layout.input.time_format):
            tally.notes.append(
                f"--time-format has no year, so {self.name} is read as of 1900, "
                "with any January before any December"
            )
        unit = "record" if self.format == "msgpack" else "line"
        for line, reason, detail in faults.found:
            tally.reject(f"{self.name}, {unit} {line}", reason, detail)
        tally.filtered += mapper.filtered
        tally.ignored += mapper.ignored
        tally.records += map(self._with_names, mapper.sample)
        if self.layout.input.time_unit is None and self.format != "spmf":
            self._refuse_day_numbers(events.times_ms[start:])

    def _with_names(self, item: Any) -> dict[Any, Any]:
        return dict(zip(self.columns, item, strict=False)) if self.columns else item

    def _run(self, events: Events, start: int) -> Faults:
        events.truncate(start)
        faults = Faults(day_order_is_open=self.format != "spmf")
        self.mapper.start(events, NEVER_MS)
        self.mapper.on_fault = faults.add
        self.one_pass(faults)
        return faults

    def _refuse_day_numbers(self, times_ms: list[int]) -> None:
        """Read as seconds, a spreadsheet's `46081.99931` would put years into one day of 1970."""
        if times_ms and all(time_ms in DAY_NUMBERS_MS for time_ms in times_ms):
            for text in self._written_times():
                if re.fullmatch(r"\d{5}[.,]\d{4,}", text):
                    advice = "add --time-unit excel, or --time-unit s if it is seconds"
                    raise UsageError(f"{text} looks like a spreadsheet's day number; {advice}")

    def _written_times(self) -> list[str]:
        """Rows that `where` leaves out are evidence too."""
        written: list[object] = []
        self.mapper.survey = written
        self._run(Events(), 0)
        self.mapper.survey = None
        texts = []
        for value in written:
            with suppress(Rejection):
                texts.append(time_text(value))
        return texts

    def _open(self) -> Pass:
        if self.format == "msgpack":
            from foreshock_worker.files.documents import msgpack_values, read_values

            data = self.contents.data
            return lambda faults: read_values(msgpack_values(data), self.mapper, faults)
        text = self.contents.text
        if not text or text.isspace():
            return lambda faults: None
        if self.format == "spmf":
            return self._open_spmf(text)
        return self._open_csv() if self.format == "csv" else self._open_json(text)

    def _open_csv(self) -> Pass:
        header = find_header(self.contents, self.layout)
        self.mapper = mapper = Mapper(self.layout, header.column)
        self.columns = header.names
        self.key_advice = f"give --key-field one of {listed(header.names)}"
        return lambda faults: read_rows(header.rows(self.contents), header, mapper, faults)

    def _open_json(self, text: str) -> Pass:
        from foreshock_worker.files.documents import is_one_to_a_line, json_values, read_values

        parse, lines = parser_of("json"), self.contents.lines
        if is_one_to_a_line(lines(), parse):
            return lambda faults: read_json_lines(lines(), parse, self.mapper, faults)
        return lambda faults: read_values(json_values(text), self.mapper, faults)

    def _open_spmf(self, text: str) -> Pass:
        layout = self.layout
        if layout.pool or layout.where or layout.input.thresholds:
            raise UsageError("an SPMF file has no fields for pool, where or thresholds")
        return lambda faults: self.baskets.read(text, item_names(text), self.mapper, faults)
