"""Turns parsed messages and rows into events. Every command's input passes through here.

An event is checked in full before any of it is appended, so the columns keep one length. Apart
from counts and a bounded memory of names, nothing carries over from one message to the next.
"""

from collections.abc import Callable
from typing import Any

from foreshock.globs import matcher
from foreshock.timestamps import floor_time, rfc3339
from foreshock_worker.formats.events import ONE_SEQUENCE, Events
from foreshock_worker.formats.fields import Columns, Condition, Field, as_text, described
from foreshock_worker.formats.layout import Layout
from foreshock_worker.formats.names import checked_name, missing
from foreshock_worker.formats.rejection import Rejection
from foreshock_worker.formats.thresholds import Gauge
from foreshock_worker.formats.times import TimeReader

MOST_REMEMBERED = 50_000


class Mapper:
    """Appends to the events given to `start`. With `columns`, it reads CSV rows."""

    def __init__(self, layout: Layout, columns: Columns | None = None) -> None:
        self.key = _field(layout.key, columns)
        self.type = _field(layout.type, columns)
        self.time = Field(layout.time, columns)
        self.pool = _field(layout.pool, columns)
        self.each = _field(layout.each, None)
        self.where = tuple([Condition(each, columns) for each in layout.where])
        self.gauges = tuple([Gauge(each, columns) for each in layout.input.thresholds])
        self.times = TimeReader(layout.input)
        self.is_ignored = matcher(layout.ignore)
        self.of_cells = columns is not None
        # The names seen lately, so that each is checked once and its events share one string.
        self.known_names: dict[str, str] = {}
        self.known_types: dict[str, str] = {}
        # Whether an event with no key joins the one sequence.
        self.key_is_optional = False
        # If set, it hears of each bad event in a list, and the others are kept.
        self.on_fault: Callable[[Rejection], None] | None = None
        # If set, it collects each event's time as written, and nothing is appended.
        self.survey: list[Any] | None = None
        # How many of the first items that pass `where` to keep whole, in `sample`.
        self.sample_size = 0
        self.start(Events(), 0)

    def start(self, events: Events, latest_ms: int) -> None:
        """Append to `events` from now on, and count from zero."""
        if self.pool is not None and events.pools is None:
            events.pools = []
        self.keys, self.types, self.times_ms = events.keys, events.types, events.times_ms
        self.pools: Any = events.pools
        self.latest_ms = latest_ms
        self.filtered = self.ignored = self.keyless = 0
        self.sample: list[Any] = []

    def add(self, document: Any, message: Any) -> None:
        """Take a parsed message. After a Rejection, some of its events may have been appended."""
        if type(document) is list:
            self._add_all(document, None, message)
        else:
            self._add_object(document, message)

    def _add_object(self, root: Any, message: Any) -> None:
        _need_object(root)
        items = None if self.each is None else self.each.find(root, root, message)
        if type(items) is list:
            self._add_all(items, root, message)
        else:
            self.add_item(items if type(items) is dict else root, root, message)

    def _add_all(self, items: list[Any], root: Any, message: Any) -> None:
        if not items:
            self.filtered += 1
        for index in range(len(items)):
            try:
                if root is None:
                    self._add_object(items[index], message)
                else:
                    _need_object(items[index])
                    self.add_item(items[index], root, message)
            except Rejection as rejection:
                rejection.detail = f"item {index + 1}: {rejection.detail}"
                if self.on_fault is None:
                    raise
                self.on_fault(rejection)

    def add_item(self, item: Any, root: Any, message: Any) -> None:
        """Take one event. What `item` lacks is looked for in `root`, the object around it."""
        if self.survey is not None:
            self.survey.append(self.time.find(item, root, message))
            return
        for condition in self.where:
            if not condition.holds(item, root, message):
                self.filtered += 1
                return
        if len(self.sample) < self.sample_size:
            self.sample.append(item)
        value = None if self.type is None else self.type.find(item, root, message)
        if self.gauges:
            self._add_readings(value, item, root, message)
        elif value is None:
            raise missing("type", "none" if self.type is None else self.type.expression, item)
        else:
            self._append(self.type_name(value), 1, item, root, message)

    def _add_readings(self, own_type: Any, item: Any, root: Any, message: Any) -> None:
        passed = [gauge for gauge in self.gauges if gauge.is_passed(item, root, message)]
        if own_type is not None:
            self._append(self.type_name(own_type), 1, item, root, message)
        elif not passed:
            self.filtered += 1
        for gauge in passed:
            self._append(self.type_name(gauge.type), gauge.resolution_ms, item, root, message)

    def _append(self, name: str, resolution_ms: int, item: Any, root: Any, message: Any) -> None:
        if not name:
            self.ignored += 1
            return
        time_ms = self._time_ms(item, root, message)
        if resolution_ms > 1:
            time_ms = floor_time(time_ms, resolution_ms)
        pool = None if self.pool is None else self._pool(self.pool, item, root, message)
        self.keys.append(self._key(item, root, message))
        self.types.append(name)
        self.times_ms.append(time_ms)
        if pool is not None:
            self.pools.append(pool)

    def _time_ms(self, item: Any, root: Any, message: Any) -> int:
        value = self.time.find(item, root, message)
        if value is None:
            raise missing("time", self.time.expression, item)
        time_ms = self.times.read(value)
        if time_ms > self.latest_ms:
            raise Rejection("future", f"{rfc3339(time_ms)} is too far ahead of the clock")
        return time_ms

    def _key(self, item: Any, root: Any, message: Any) -> str:
        if self.key is None:
            return ONE_SEQUENCE
        value = self.key.find(item, root, message)
        if value is None and message is not None:
            value = message.key() or None
        if value is not None:
            return self._name(value, "key")
        if not self.key_is_optional:
            raise missing("key", self.key.expression, item)
        self.keyless += 1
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
            name = checked_name(value, role, self.of_cells)
            _remember(self.known_names, written, name)
        return name

    def type_name(self, value: Any) -> str:
        """The type that a value names, or empty text if that type is ignored."""
        written = _written(value)
        name = self.known_types.get(written)
        if name is None:
            name = checked_name(value, "type", self.of_cells)
            if self.is_ignored(name):
                name = ""
            _remember(self.known_types, written, name)
        return name


def _field(expression: str | None, columns: Columns | None) -> Field | None:
    return None if expression is None else Field(expression, columns)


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


def _remember(known: dict[str, str], written: str, name: str) -> None:
    if len(known) >= MOST_REMEMBERED:
        known.clear()
    known[written] = name
