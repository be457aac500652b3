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
    SettingError,
    declared,
    one_of,
    positive_duration,
    read_settings,
    setting,
    text,
    texts,
)
from foreshock_worker.addresses import url
from foreshock_worker.errors import did_you_mean
from foreshock_worker.formats.catalogue import INPUT_FORMATS
from foreshock_worker.formats.epochs import EPOCHS

T = TypeVar("T")

NONE = "none"
DAY_FIRST = "day-first"
MONTH_FIRST = "month-first"
YEAR_FIRST = "year-first"
DATE_ORDERS = (DAY_FIRST, MONTH_FIRST, YEAR_FIRST)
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
    if text(value) in DATE_ORDERS:
        return str(value)
    try:
        if "%" in value and datetime.strptime(
            datetime(2000, 1, 1, 0, 0, 0, 0, UTC).strftime(value), value
        ):
            return str(value)
    except (ValueError, re.error):
        pass
    wanted = f"{', '.join(DATE_ORDERS)} or a strptime format such as '%d/%m/%Y %H:%M'"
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


def patterns(value: Any) -> tuple[str, ...]:
    for pattern in texts(value):
        try:
            re.compile(pattern)
        except re.error as error:
            raise ValueError(f"expected a regular expression ({error}), not {pattern!r}") from None
    return texts(value)


def registry_urls(value: Any) -> str:
    return ",".join(url(each.strip()) for each in text(value).split(","))


def properties(value: Any) -> tuple[str, ...]:
    """No error repeats a value: it may be secret."""
    if not all(re.match(r"[a-z.]+=", each) for each in texts(value)):
        raise ValueError("expected KEY=VALUE, such as ssl.ca.location=ca.pem")
    return texts(value)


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


# Without a repr, which would show the registry's password.
@dataclass(frozen=True, repr=False)
class Input:
    """How a message or a row becomes events. What is not set comes from the preset."""

    preset: str | None = setting(
        None,
        preset,
        "a known sender's fields: alertmanager, cloudevents, debezium, ecs, journald, kubernetes, "
        "otlp, telegraf-trap, ves or zabbix",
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
        one_of(*INPUT_FORMATS),
        "json, msgpack, avro, protobuf or syslog, and for files csv, xlsx or spmf",
        shown="json for topics, by extension for files",
    )
    templates: bool = setting(
        False, switch, "the type field is free text: mask the parts of it that change"
    )
    mask: tuple[str, ...] = setting(
        (),
        patterns,
        "with templates, also mask what this regular expression matches",
        repeat=True,
        metavar="REGEX",
    )
    time_unit: str | None = setting(
        None,
        one_of(*EPOCHS),
        f"what numeric times count: {', '.join(EPOCHS)}",
        shown="by size",
    )
    time_format: str | None = setting(
        None,
        time_format,
        "day-first, month-first, year-first, or a strptime format such as '%d/%m/%Y %H:%M'",
        shown="by look",
    )
    timezone: tzinfo = setting(
        "UTC", zone, "the zone of times that name none, such as Europe/Oslo", metavar="ZONE"
    )
    schema_file: str | None = setting(
        None,
        text,
        "the .avsc or .proto of messages that name no schema; FILE.proto:Name picks a message",
        metavar="FILE",
    )
    schema_registry: str | None = setting(
        None, registry_urls, "the Schema Registry's URL", secret=True, metavar="URL"
    )
    schema_registry_property: tuple[str, ...] = setting(
        (),
        properties,
        "any property of the registry's client, such as basic.auth.user.info",
        repeat=True,
        secret=True,
        metavar="KEY=VALUE",
    )
    schema_registry_from_file: tuple[str, ...] = setting(
        (),
        properties,
        "a property of the registry's client whose value is in a file",
        repeat=True,
        secret=True,
        metavar="KEY=FILE",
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

    def __post_init__(self) -> None:
        if self.mask and not self.templates:
            raise SettingError("mask: it adds to the masks of templates, so set that too")


@dataclass(frozen=True, repr=False)
class Source(Input):
    """A `[[sources]]` table has its own input settings, and inherits only the registry."""

    topics: tuple[str, ...] = setting((), topic_names, "the topics that it describes")
    files: tuple[str, ...] = setting((), texts, "globs for the files that it describes")
    pool_field: str | None = setting(None, field_name, "its name for the field that pool names")

    def __post_init__(self) -> None:
        super().__post_init__()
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

    encoding: str = setting(
        "utf-8", encoding, "the encoding of text with no byte-order mark, such as cp1252"
    )
    skip_bad_rows: bool = setting(False, switch, "report rows that cannot be read, and go on")


@dataclass(frozen=True)
class Selection:
    """The mining settings that apply as events are read."""

    pool: str | None = same_as(Settings, "pool")
    ignore: tuple[str, ...] = same_as(Settings, "ignore")
