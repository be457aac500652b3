"""Where a source's events are: its settings, laid over its preset, laid over the plain shape."""

from typing import NamedTuple

from foreshock_worker.formats.fields import split_condition
from foreshock_worker.formats.settings import NONE, PLAIN_FIELDS, Input, Selection, Source, presets


class Layout(NamedTuple):
    """Field names as users write them. None means that no such field is read."""

    key: str | None
    type: str | None
    time: str
    pool: str | None
    each: str | None
    where: tuple[str, ...]
    key_is_default: bool
    ignore: tuple[str, ...]
    input: Input


def layout_of(given: Input, selection: Selection) -> Layout:
    preset = presets()[given.preset] if given.preset else {}
    defaults = PLAIN_FIELDS | ({"type_field": NONE} if given.thresholds else {}) | preset

    def chosen(name: str) -> str | None:
        value = getattr(given, name) or defaults.get(name)
        return None if value == NONE else value

    pool = None if selection.pool == "all" else selection.pool
    if pool and isinstance(given, Source):
        pool = given.pool_field or pool
    return Layout(
        key=chosen("key_field"),
        type=chosen("type_field"),
        time=given.time_field or defaults["time_field"],
        pool=pool,
        each=chosen("each"),
        where=_merged(preset.get("where", ()), given.where),
        key_is_default=not (given.key_field or preset),
        ignore=selection.ignore,
        input=given,
    )


def _merged(preset: tuple[str, ...], given: tuple[str, ...]) -> tuple[str, ...]:
    """A user's conditions replace only the preset's on the same field, or all after `none`.

    So narrowing Alertmanager's alerts to one team does not let the resolved ones in.
    """
    if NONE in given:
        return tuple(condition for condition in given if condition != NONE)
    replaced = {split_condition(condition)[0] for condition in given}
    return (*(each for each in preset if split_condition(each)[0] not in replaced), *given)
