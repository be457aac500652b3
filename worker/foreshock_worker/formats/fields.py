"""Finds values in a decoded message: dotted paths, `a|b`, `a+b`, and conditions on them.

A value that is null or empty text is not there. A lookup never raises, whatever the payload's
shape. A CSV row is a list, so a column is a path of one step: its index.
"""

import math
import re
from collections.abc import Callable
from typing import Any

from foreshock_worker.errors import quoted
from foreshock_worker.formats.rejection import Rejection

# Gives the index of the column that a name means, or None.
Columns = Callable[[str], int | None]

HEADER = "@header."
ROOT = "$."
EXACT_FLOATS = 2.0**53


class KafkaTime(int):
    """Milliseconds, whatever `time-unit` says."""


class Path:
    """A dotted name. Any dot may be a step into an object, or be part of a key."""

    def __init__(self, steps: list[str], rest: "Path | None") -> None:
        self.heads = tuple([".".join(steps[: end + 1]) for end in range(len(steps))])
        self.rest = rest
        self.index = int(steps[0]) if steps[0].isdecimal() and len(steps[0]) < 10 else -1

    def find(self, node: Any) -> Any:
        rest = self.rest
        if type(node) is dict:
            members = node
            for head in self.heads:
                value = members.get(head)
                if rest is None:
                    return value
                if value is not None:
                    value = rest.find(value)
                    if value is not None:
                        return value
                rest = rest.rest
        elif type(node) is list:
            items = node
            if 0 <= self.index < len(items):
                return items[self.index] if rest is None else rest.find(items[self.index])
        return None


class Part:
    """One name in a field: a path in the event or its message, or something that Kafka holds."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.of_kafka = name in ("@kafka", "@key", "@topic") or name.startswith(HEADER)
        self.of_root = name.startswith(ROOT)
        self.header = name.removeprefix(HEADER) if name.startswith(HEADER) else None
        steps = name.removeprefix(ROOT).split(".")
        path = None
        for start in reversed(range(len(steps))):
            path = Path(steps[start:], path)
        assert path is not None
        self.path = path

    def find(self, item: Any, root: Any, message: Any) -> Any:
        if self.of_kafka:
            return None if message is None else self._from_kafka(message)
        value = None if self.of_root else self.path.find(item)
        if value is None and (self.of_root or item is not root):
            value = self.path.find(root)
        return value if _is_there(value) else None

    def _from_kafka(self, message: Any) -> Any:
        if self.header is not None:
            for name, value in _headers_of(message):
                if name == self.header:
                    return value or None
            return None
        if self.name == "@kafka":
            kind, time_ms = message.timestamp()
            return KafkaTime(time_ms) if kind and time_ms >= 0 else None
        return (message.key() if self.name == "@key" else message.topic()) or None


class Field:
    """`a+b|c` is `a` and `b` as a tuple if both are there, and otherwise `c`."""

    def __init__(self, expression: str, columns: Columns | None = None) -> None:
        self.expression = expression
        if columns is None:
            choices = _choices(expression)
        else:
            choices = [list(map(str, each)) for each in column_choices(expression, columns)]
        self.choices = tuple([tuple([Part(name) for name in names]) for names in choices])
        self._note_likeliest()

    def _note_likeliest(self) -> None:
        """Nearly every lookup ends at the first choice, which is nearly always one path."""
        self.likeliest: Path | None = None
        if self.choices and len(self.choices[0]) == 1:
            first = self.choices[0][0]
            self.likeliest = None if first.of_kafka or first.of_root else first.path

    def find(self, item: Any, root: Any, message: Any) -> Any:
        if self.likeliest is not None:
            value = self.likeliest.find(item)
            if _is_there(value):
                return value
        for parts in self.choices:
            part = parts[0]
            value = part.find(item, root, message)
            if value is not None and len(parts) > 1:
                value = _with_the_rest(value, parts, item, root, message)
            if value is not None:
                return value
        return None


def _headers_of(message: Any) -> Any:
    try:
        return message.headers() or ()
    except (ValueError, SystemError):
        # confluent-kafka keeps the half-built list, and reading that would crash the process.
        message.set_headers([])
        raise Rejection("malformed", "the name of a header is not UTF-8") from None


def _is_there(value: Any) -> bool:
    if type(value) is str:
        text = value
        return len(text) > 0
    return value is not None


def _choices(expression: str) -> list[list[str]]:
    """The last is the whole expression, for a field that has `|` or `+` in its name."""
    choices = [[name.strip() for name in each.split("+")] for each in expression.split("|")]
    return [*choices, [expression]] if "+" in expression or "|" in expression else choices


def column_choices(expression: str, columns: Columns) -> list[list[Any]]:
    """The indexes of each choice whose columns are all there."""
    indexes = [[columns(name) for name in names] for names in _choices(expression)]
    return [each for each in indexes if None not in each]


def _with_the_rest(first: Any, parts: tuple[Part, ...], item: Any, root: Any, message: Any) -> Any:
    values = [first]
    for index in range(1, len(parts)):
        part = parts[index]
        value = part.find(item, root, message)
        if value is None:
            return None
        values.append(value)
    return tuple(values)


class Condition:
    """`FIELD=VALUE` or `FIELD!=VALUE`. `a|b` as the value means either; none means not there."""

    def __init__(self, condition: str, columns: Columns | None = None) -> None:
        name, self.wanted, value = split_condition(condition)
        self.field = Field(name, columns)
        self.values = {value}.union(*[_spellings(each.strip()) for each in value.split("|")])
        self.of_cells = columns is not None

    def holds(self, item: Any, root: Any, message: Any) -> bool:
        value = self.field.find(item, root, message)
        if type(value) is not str:
            try:
                value = "" if value is None else as_text(value)
            except Rejection:
                return not self.wanted
        return ((value.strip() if self.of_cells else value) in self.values) == self.wanted


def _spellings(value: str) -> set[str]:
    """A spreadsheet that saves a file may write `1` as `1.0`, and `true` as `TRUE`."""
    if whole := re.fullmatch(r"(0|-?[1-9]\d*)(\.0+)?", value):
        return {value, *[whole[1] + end for end in ("", ".0", ",0", ".00", ",00")]}
    if value.lower() in ("true", "false"):
        return {value.lower(), value.upper(), value.title()}
    return {value}


def split_condition(condition: str) -> tuple[str, bool, str]:
    """The field, whether it must equal the value, and the value."""
    name, _, value = condition.partition("=")
    return name.removesuffix("!").strip(), not name.endswith("!"), value.strip()


def as_text(value: Any) -> str:
    """A value as a key or a type. The parts of `a+b` are joined with `/`."""
    if type(value) is str:
        return value
    if type(value) is tuple:
        return "/".join([as_text(part).strip() for part in value])
    if type(value) is bool:
        return "true" if value else "false"
    if isinstance(value, int):
        return str(int(value))
    # A larger float has lost digits, and would merge keys that differ.
    if type(value) is float and math.fabs(value) < EXACT_FLOATS:
        return str(int(value) if value.is_integer() else value)
    if type(value) is bytes:
        try:
            return value.decode()
        except UnicodeDecodeError:
            pass
    raise Rejection("bad_value", f"{described(value)} is not text or an exact number")


def described(value: Any) -> str:
    if type(value) is tuple:
        return " + ".join([described(part) for part in value])
    if type(value) is dict:
        return "an object"
    return "a list" if type(value) is list else quoted(value)
