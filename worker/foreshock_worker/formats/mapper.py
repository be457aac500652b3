"""Turns parsed messages and rows into events. Every command's input passes through here.

An event is checked in full before any of it is appended, so the columns keep one length. Apart
from a bounded memory of names, nothing carries over from one message to the next.
"""

from typing import Any

from foreshock.globs import matcher
from foreshock.timestamps import floor_time
from foreshock_worker.formats.events import ONE_SEQUENCE
from foreshock_worker.formats.fields import (
    KEY,
    Condition,
    Field,
    KeyReader,
    as_text,
    described,
    remember,
)
from foreshock_worker.formats.names import checked_name, missing
from foreshock_worker.formats.rejection import Rejection
from foreshock_worker.formats.shape import Shape
from foreshock_worker.formats.sink import Sink
from foreshock_worker.formats.spelling import as_it_looks
from foreshock_worker.formats.templates import Masks
from foreshock_worker.formats.thresholds import Gauge
from foreshock_worker.formats.times import TimeReader

LONGEST_EXAMPLE = 300


class Mapper:
    """Finds events by a shape. With a `header`, which names a table's columns, it reads rows."""

    def __init__(
        self, shape: Shape, times: TimeReader, read_key: KeyReader, header: Any = None
    ) -> None:
        how = (None if header is None else header.column, read_key)
        self.key = None if shape.key is None else Field(shape.key, *how)
        self.key_cases = tuple(
            [(Condition(if_, *how), Field(key, *how)) for if_, key in shape.key_cases]
        )
        self.kafka_key = Field(KEY, None, read_key)
        # In a table that has the column, an empty cell is a fault.
        has_column = header is not None and self.key is not None and bool(self.key.choices)
        self.key_is_optional = shape.key_is_optional and not has_column
        self.type = None if shape.type is None else Field(shape.type, *how)
        self.time = Field(shape.time, *how)
        self.pool = None if shape.pool is None else Field(shape.pool, *how)
        self.each = None if shape.each is None else Field(shape.each, None, read_key)
        self.where = tuple([Condition(each, *how) for each in shape.where])
        self.gauges = tuple([Gauge(each, *how) for each in shape.input.thresholds])
        self.masks = Masks(shape.input.mask) if shape.input.templates else None
        self.is_ignored = matcher(tuple(map(as_it_looks, shape.ignore)))
        self.times = times
        self.header = header
        self.width = 0 if header is None else len(header.names)
        # The names seen lately, so that each is checked once and its events share one string.
        self.known_names: dict[str, str] = {}
        self.known_types: dict[str, str] = {}

    def add(self, document: Any, message: Any, sink: Sink) -> None:
        """Take a parsed message. After a Rejection, some of its events may have been appended."""
        if type(document) is list:
            self._add_all(document, None, message, sink)
        elif document is None:
            sink.null += 1
        else:
            self._add_object(document, message, sink)

    def add_row(self, row: list[str], sink: Sink) -> None:
        """Take a table's row. The sink hears of a bad one."""
        try:
            if (row and row[0]) or any(row):
                if len(row) != self.width:
                    self.header.check_width(row)
                self.add_item(row, row, None, sink)
        except Rejection as rejection:
            if not self.header.is_filler(row):
                sink.reject(rejection)

    def has_time(self, row: list[str]) -> bool:
        try:
            self.times.read(self.time.find(row, row, None), None)
        except Rejection:
            return False
        return True

    def _add_object(self, root: Any, message: Any, sink: Sink) -> None:
        _need_object(root)
        items = None if self.each is None else self.each.find(root, root, message)
        if type(items) is list:
            self._add_all(items, root, message, sink)
        else:
            self.add_item(items if type(items) is dict else root, root, message, sink)

    def _add_all(self, items: list[Any], root: Any, message: Any, sink: Sink) -> None:
        if not items:
            sink.filtered += 1
        for index in range(len(items)):
            try:
                if root is None:
                    self._add_object(items[index], message, sink)
                else:
                    _need_object(items[index])
                    self.add_item(items[index], root, message, sink)
            except Rejection as rejection:
                rejection.detail = f"item {index + 1}: {rejection.detail}"
                sink.reject(rejection)

    def add_item(self, item: Any, root: Any, message: Any, sink: Sink) -> None:
        """Take one event. What `item` lacks is looked for in `root`, the object around it."""
        for condition in self.where:
            if not condition.holds(item, root, message):
                sink.filtered += 1
                return
        value = None if self.type is None else self.type.find(item, root, message)
        if self.gauges:
            self._add_readings(value, item, root, message, sink)
        elif value is None:
            raise missing("type", "none" if self.type is None else self.type.expression, item)
        else:
            self._append(self._own_type(value, sink), 1, item, root, message, sink)

    def _add_readings(self, own_type: Any, item: Any, root: Any, message: Any, sink: Sink) -> None:
        passed = [gauge for gauge in self.gauges if gauge.is_passed(item, root, message)]
        if own_type is not None:
            self._append(self._own_type(own_type, sink), 1, item, root, message, sink)
        elif not passed:
            sink.filtered += 1
        for gauge in passed:
            self._append(self.type_name(gauge.type), gauge.resolution_ms, item, root, message, sink)

    def _append(
        self, name: str, resolution_ms: int, item: Any, root: Any, message: Any, sink: Sink
    ) -> None:
        if not name:
            sink.ignored += 1
            return
        time_ms = self._time_ms(item, root, message, sink)
        if resolution_ms > 1:
            time_ms = floor_time(time_ms, resolution_ms)
        pool = None if self.pool is None else self._pool(self.pool, item, root, message)
        sink.append(self._key(item, root, message, sink), name, time_ms, pool)
        if sink.sample_room:
            sink.sample_last(item if self.header is None else self.header.named(item))

    def _time_ms(self, item: Any, root: Any, message: Any, sink: Sink) -> int:
        value = self.time.find(item, root, message)
        if value is None:
            raise missing("time", self.time.expression, item)
        time_ms = self.times.read(value, message)
        if time_ms <= 0:  # It may stand for no time, and a later choice may hold one.
            time_ms = self.times.first_real(self.time.find_all(item, root, message), message)
        if not sink.earliest_ms <= time_ms <= sink.latest_ms:
            raise self.times.out_of_range(value, time_ms, message)
        return time_ms

    def _key(self, item: Any, root: Any, message: Any, sink: Sink) -> str:
        if self.key is None:
            return ONE_SEQUENCE
        value = None
        for condition, field in self.key_cases:
            if value is None and condition.holds(item, root, message):
                value = field.find(item, root, message)
        if value is None:
            value = self.key.find(item, root, message)
        if value is None:
            value = self.kafka_key.find(item, root, message)
        if value is not None:
            return self._name(value, "key")
        if not self.key_is_optional:
            raise missing("key", self.key.expression, item)
        sink.keyless += 1
        return ONE_SEQUENCE

    def _pool(self, field: Field, item: Any, root: Any, message: Any) -> str:
        value = field.find(item, root, message)
        if value is None:
            raise missing("pool", field.expression, item)
        return self._name(value, "pool")

    def _name(self, value: Any, role: str) -> str:
        written = _written(value)
        name = self.known_names.get(written)
        if name is None:
            name = checked_name(value, role)
            remember(self.known_names, written, name)
        return name

    def _own_type(self, value: Any, sink: Sink) -> str:
        if self.masks is None:
            return self.type_name(value)
        name = self.type_name(self.masks.apply(value))
        if sink.wants_examples and name not in sink.originals:
            sink.originals[name] = as_it_looks(_written(value)[:LONGEST_EXAMPLE])
        return name

    def type_name(self, value: Any) -> str:
        """The type that a value names, or empty text if that type is ignored."""
        written = _written(value)
        name = self.known_types.get(written)
        if name is None:
            name = checked_name(value, "type")
            if self.is_ignored(name):
                name = ""
            remember(self.known_types, written, name)
        return name


class TimeSurvey(Mapper):
    """Appends nothing, and gives its time reader the time of every item, wanted or not."""

    def add_item(self, item: Any, root: Any, message: Any, sink: Sink) -> None:
        self.times.read(self.time.find(item, root, message), message)


def _need_object(value: Any) -> None:
    if type(value) is not dict:
        raise Rejection("malformed", f"expected an object with fields, not {described(value)}")


def _written(value: Any) -> str:
    """What a name is remembered by. No name is empty, so a bad value is never found."""
    if type(value) is str:
        return value
    try:
        return as_text(value)
    except Rejection:
        return ""
