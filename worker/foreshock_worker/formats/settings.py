"""The settings that say where events come from and which fields hold them."""

import codecs
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import cache
from typing import Any, TypeVar

from foreshock.settings import Settings
from foreshock.values import (
    declared,
    one_of,
    positive_duration,
    read_settings,
    setting,
    text,
    texts,
)
from foreshock_worker.errors import did_you_mean

T = TypeVar("T")

NONE = "none"
DAY_FIRST = "day-first"
MONTH_FIRST = "month-first"
DEFAULT_TOPIC = "events"
PLAIN_FIELDS = {"key_field": "key", "type_field": "type|event", "time_field": "time|timestamp|ts"}


@cache
def presets() -> dict[str, dict[str, Any]]:
    import tomllib
    from importlib.resources import files

    return tomllib.loads(files(__package__).joinpath("presets.toml").read_text("utf-8"))


def preset(value: Any) -> str:
    return one_of(*presets())(value)


def field_name(value: Any) -> str:
    if not all(part.strip() for part in re.split("[|+]", text(value))):
        raise ValueError(f"expected a field such as host.name, a|b or a+b, not {value!r}")
    return str(value)


def conditions(value: Any) -> tuple[str, ...]:
    for condition in texts(value):
        if condition != NONE and not re.match(r"[^=]*[^=!<>\s]\s*!?=(?!=)", condition):
            raise ValueError(f"expected FIELD=VALUE or FIELD!=VALUE, not {condition!r}")
    return texts(value)


def zone(value: Any) -> tzinfo:
    if text(value).upper() in ("UTC", "Z"):
        return UTC
    if offset := re.fullmatch(r"([+-])([01]\d|2[0-3]):?([0-5]\d)?", value):
        ahead = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return timezone(ahead if offset[1] == "+" else -ahead)
    from zoneinfo import ZoneInfo

    try:
        return ZoneInfo(value)
    except (LookupError, ValueError, OSError):
        raise ValueError(f"expected a zone such as Europe/Oslo or +01:00, not {value!r}") from None


def time_format(value: Any) -> str:
    if text(value) in (DAY_FIRST, MONTH_FIRST):
        return str(value)
    try:
        if "%" in value and datetime.strptime(datetime.now(UTC).strftime(value), value):
            return str(value)
    except (ValueError, re.error):
        pass
    wanted = f"{DAY_FIRST}, {MONTH_FIRST} or a strptime format such as '%d/%m/%Y %H:%M'"
    raise ValueError(f"expected {wanted}, not {value!r}")


def encoding(value: Any) -> str:
    try:
        "".encode(text(value))
    except (LookupError, UnicodeError):
        raise ValueError(f"expected an encoding such as cp1252 or utf-16, not {value!r}") from None
    return codecs.lookup(value).name


def number(value: Any) -> float:
    if type(value) not in (int, float) or not -math.inf < value < math.inf:
        raise ValueError(f"expected a number, not {value!r}")
    return value  # type: ignore[no-any-return]


def switch(value: Any) -> bool:
    word = one_of("true", "false", "1", "0", "yes", "no")(str(value).lower())
    return word in ("true", "1", "yes")


def topic_name(value: Any) -> str:
    if not re.fullmatch(r"[A-Za-z0-9._-]{1,249}", text(value)) or value in (".", ".."):
        raise ValueError(f"expected a topic's name (letters, digits, '._-'), not {value!r}")
    return str(value)


def topic_names(value: Any) -> tuple[str, ...]:
    names = (topic_name(name.strip()) for item in texts(value) for name in item.split(","))
    return tuple(dict.fromkeys(names))


def tables(group: type[T], value: Any) -> tuple[T, ...]:
    """Read a TOML array of tables, each as the settings of `group`."""
    if not isinstance(value, list | tuple) or not all(isinstance(t, Mapping) for t in value):
        raise ValueError("expected tables in the config file, each under a [[double]] heading")
    known = declared(group)
    for key in (key for table in value for key in table if key not in known):
        raise ValueError(f"unknown setting {key!r}{did_you_mean(key, known)}")
    return tuple(read_settings(group, table) for table in value)


def same_as(group: type, name: str) -> Any:
    """Declare a setting that another group has already described."""
    original = declared(group)[name]
    return field(default=original.default, metadata=original.metadata)


@dataclass(frozen=True)
class Threshold:
    """A `[[thresholds]]` table makes an event of each reading past a value."""

    field: str = setting(None, field_name, "the field that holds the reading")
    above: float | None = setting(None, number, "readings over this are events")
    below: float | None = setting(None, number, "readings under this are events")
    type: str = setting(None, text, "the type of those events")
    where: tuple[str, ...] = setting((), conditions, "look only at readings that match")
    resolution_ms: int = setting(
        "1ms", positive_duration, "times are floored to this, so that fast readings are stored once"
    )

    def __post_init__(self) -> None:
        if not self.field or not self.type or (self.above is None) == (self.below is None):
            raise ValueError("each needs a field, a type, and either above or below")


def _field_setting(name: str, help: str) -> Any:
    return setting(None, field_name, help, shown=PLAIN_FIELDS[name])


@dataclass(frozen=True)
class Input:
    """How a message or a row becomes events. What is not set comes from the preset."""

    preset: str | None = setting(
        None,
        preset,
        "a known sender's fields: alertmanager, cloudevents, ecs, kubernetes, telegraf-trap, "
        "ves or zabbix",
        metavar="NAME",
    )
    key_field: str | None = _field_setting(
        "key_field", "what the event happened to, else the Kafka key; none makes one sequence"
    )
    type_field: str | None = _field_setting("type_field", "what happened")
    time_field: str | None = _field_setting(
        "time_field", "when it happened; @kafka is the message's own timestamp"
    )
    each: str | None = setting(
        None, field_name, "the list that holds a message's events", metavar="FIELD"
    )
    where: tuple[str, ...] = setting(
        (),
        conditions,
        "keep only events with FIELD=VALUE, or FIELD!=VALUE",
        repeat=True,
        metavar="CONDITION",
    )
    input_format: str | None = setting(
        None,
        one_of("json", "msgpack", "csv", "spmf"),
        "json, msgpack, csv or spmf",
        shown="json for topics, by extension for files",
    )
    time_unit: str | None = setting(
        None,
        one_of("s", "ms", "us", "ns", "excel"),
        "the unit of numeric times: s, ms, us, ns, or excel for a spreadsheet's day numbers",
        shown="by size",
    )
    time_format: str | None = setting(
        None,
        time_format,
        "day-first, month-first, or a strptime format such as '%d/%m/%Y %H:%M'",
        shown="by look",
    )
    timezone: tzinfo = setting(
        "UTC", zone, "the zone of times that name none, such as Europe/Oslo", metavar="ZONE"
    )
    thresholds: tuple[Threshold, ...] = setting(
        (),
        lambda value: tables(Threshold, value),
        "tables that turn readings into events",
        file_only=True,
    )
    sources: "tuple[Source, ...]" = setting(
        (),
        lambda value: tables(Source, value) if value else (),
        "tables that give some topics or files their own input settings",
        file_only=True,
    )


@dataclass(frozen=True)
class Source(Input):
    """A `[[sources]]` table has its own input settings, and takes none from outside it."""

    topics: tuple[str, ...] = setting((), topic_names, "the topics that it describes")
    files: tuple[str, ...] = setting((), texts, "globs for the files that it describes")
    pool_field: str | None = setting(None, field_name, "its name for the field that pool names")

    def __post_init__(self) -> None:
        if self.sources or not (self.topics or self.files):
            raise ValueError("each needs topics or files, and cannot hold other sources")


@dataclass(frozen=True)
class Topics:
    """Which topics hold the events."""

    topics: tuple[str, ...] = setting(
        (),
        topic_names,
        "the input topics, with commas between them, besides those of [[sources]]",
        shown=DEFAULT_TOPIC,
    )


@dataclass(frozen=True)
class Files:
    """How files are read."""

    encoding: str = setting("utf-8", encoding, "the text encoding, such as cp1252 or utf-16")
    skip_bad_rows: bool = setting(False, switch, "report rows that cannot be read, and go on")


@dataclass(frozen=True)
class Selection:
    """The mining settings that apply as events are read."""

    pool: str | None = same_as(Settings, "pool")
    ignore: tuple[str, ...] = same_as(Settings, "ignore")
