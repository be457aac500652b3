"""Declares settings, and reads their values as people write them.

A parser takes text (from a flag or a variable) or a typed value (from TOML or Python), and raises
ValueError with what it expected. `read_settings` adds the setting's name.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import Field, field, fields
from datetime import timedelta
from decimal import Decimal
from typing import Any, TypeVar

T = TypeVar("T")
Parser = Callable[[Any], T]

MINUTE_MS, HOUR_MS, DAY_MS = 60_000, 3_600_000, 86_400_000
UNITS_MS = {"ms": 1, "s": 1000, "m": MINUTE_MS, "min": MINUTE_MS, "h": HOUR_MS, "d": DAY_MS}
LONGEST_MS = 10_000 * 366 * DAY_MS
LARGEST_COUNT = 2**31 - 1


class SettingError(ValueError):
    """A setting is unknown or has a wrong value. The message names it."""


def setting(default: Any, parse: Parser[Any], help: str, **more: Any) -> Any:
    """Declare a field of a settings dataclass. `default` is written as a user would write it.

    Users name a field without its `_ms`: `span_ms` is set by `span="5m"` or `--span 5m`.
    """
    parsed = None if default is None else parse(default)
    return field(default=parsed, metadata={"default": default, "parse": parse, "help": help} | more)


def declared(group: type) -> dict[str, Field[Any]]:
    """The fields of a settings dataclass, by the names that users give them."""
    return {each.name.removesuffix("_ms"): each for each in fields(group)}


def read_settings(group: type[T], given: Mapping[str, Any]) -> T:
    """Build a settings dataclass from values as users write them."""
    known = declared(group)
    values = {}
    for name, value in given.items():
        if name not in known:
            raise SettingError(f"unknown setting {name!r}; there are: {', '.join(known)}")
        if value is None and known[name].default is None:
            continue
        try:
            values[known[name].name] = known[name].metadata["parse"](value)
        except ValueError as error:
            raise SettingError(f"{name.replace('_', '-')}: {error}") from None
    return group(**values)


def duration(value: Any) -> int:
    """Milliseconds, from `250ms`, `90s`, `5m`, `12h`, `30d`, bare seconds or a timedelta."""
    written = value.total_seconds() if isinstance(value, timedelta) else value
    match = re.fullmatch(r"(\d+\.?\d*|\.\d+)\s*(ms|s|m|min|h|d|)", str(written).strip())
    if not match:
        raise ValueError(f"expected a duration such as 250ms, 90s, 5m, 12h or 30d, not {value!r}")
    millis = Decimal(match[1]) * UNITS_MS[match[2] or "s"]
    if millis > LONGEST_MS or millis % 1:
        raise ValueError(f"expected whole milliseconds, up to 10,000 years, not {value!r}")
    return int(millis)


def positive_duration(value: Any) -> int:
    if millis := duration(value):
        return millis
    raise ValueError(f"expected a duration of at least 1ms, not {value!r}")


def count(value: Any) -> int:
    """A whole number from 1 up."""
    digits = re.fullmatch(r"\d{1,10}", str(value).strip().replace("_", ""))
    if not digits or not 1 <= int(digits[0]) <= LARGEST_COUNT:
        raise ValueError(f"expected a whole number from 1 to {LARGEST_COUNT:,}, not {value!r}")
    return int(digits[0])


def fraction(value: Any) -> float:
    try:
        if 0 <= (number := float(str(value))) <= 1:
            return number
    except ValueError:
        pass
    raise ValueError(f"expected a number from 0 to 1, not {value!r}")


def text(value: Any) -> str:
    if not isinstance(value, str) or not value:
        raise ValueError(f"expected some text, not {value!r}")
    return value


def texts(value: Any) -> tuple[str, ...]:
    """One piece of text or several. Numbers become text, as they do in events."""
    items = value if isinstance(value, list | tuple | set | frozenset) else [value]
    return tuple(text(str(item) if type(item) is int else item) for item in items)


def one_of(*choices: str) -> Parser[str]:
    def parse(value: Any) -> str:
        if value not in choices:
            raise ValueError(f"expected one of {', '.join(choices)}, not {value!r}")
        return str(value)

    return parse


def on_or_off(value: Any) -> bool:
    return value if isinstance(value, bool) else one_of("on", "off")(str(value).lower()) == "on"


def or_none(parse: Parser[T], word: str = "none") -> Parser[T | None]:
    """Let `none` lift a limit."""
    return lambda value: None if value is None or str(value).lower() == word else parse(value)
