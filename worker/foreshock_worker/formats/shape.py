"""Where a source's events are: its settings, laid over its preset, laid over the plain shape."""

from typing import Any, NamedTuple

from foreshock_worker.formats.catalogue import FORMATS
from foreshock_worker.formats.fields import ROOT, split_condition
from foreshock_worker.formats.settings import NONE, PLAIN_FIELDS, Input, Selection, Source, presets


class Shape(NamedTuple):
    """Field names as users write them. None means that no such field is read."""

    format: str
    of_file: bool
    key: str | None
    # Conditions, each with the key of the events that meet it.
    key_cases: tuple[tuple[str, str], ...]
    # Whether an event with no key joins the one sequence.
    key_is_optional: bool
    type: str | None
    time: str
    pool: str | None
    each: str | None
    where: tuple[str, ...]
    ignore: tuple[str, ...]
    # Whether the sender tells of one event again and again.
    repeats: bool
    input: Input


def shape_of(given: Input, selection: Selection, found_format: str | None = None) -> Shape:
    """`found_format` is what a file's name or look suggests. A topic has none."""
    preset = presets()[given.preset] if given.preset else {}
    format = preset.get("format") or given.input_format or found_format or "json"
    senders: dict[str, Any] = FORMATS[format].fields | preset
    defaults = PLAIN_FIELDS | ({"type_field": NONE} if given.thresholds else {}) | senders

    def chosen(name: str) -> str | None:
        value = getattr(given, name) or defaults.get(name)
        return None if value == NONE else value

    pool = None if selection.pool == "all" else selection.pool
    if pool and isinstance(given, Source):
        pool = given.pool_field or pool
    return Shape(
        format=format,
        of_file=found_format is not None,
        key=chosen("key_field"),
        key_cases=() if given.key_field else tuple(preset.get("key_cases", {}).items()),
        key_is_optional=bool(found_format) and not (given.key_field or "key_field" in senders),
        type=chosen("type_field"),
        time=given.time_field or defaults["time_field"],
        pool=pool,
        each=chosen("each"),
        where=_merged(preset.get("where", ()), given.where),
        ignore=selection.ignore,
        repeats=preset.get("repeats", False),
        input=given,
    )


def _merged(preset: tuple[str, ...], given: tuple[str, ...]) -> tuple[str, ...]:
    """A user's conditions replace only the preset's on the same field, or all after `none`.

    So narrowing Zabbix's problems to one severity does not let the recoveries in.
    """
    if NONE in given:
        return tuple(condition for condition in given if condition != NONE)
    replaced = set(map(_field_of, given))
    return (*(each for each in preset if _field_of(each) not in replaced), *given)


def _field_of(condition: str) -> str:
    return split_condition(condition)[0].removeprefix(ROOT)
