"""Checks keys, types and pools, and words the rejection of one that is missing."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from foreshock_worker.errors import listed, quoted
from foreshock_worker.formats.fields import as_text
from foreshock_worker.formats.rejection import LONGEST_NAME, Rejection
from foreshock_worker.formats.spelling import as_it_looks

FLAGS = {"key": "--key-field", "type": "--type-field", "time": "--time-field", "pool": "--pool"}
DEEPEST_LISTED = 4
MOST_VISITED = 100


def checked_name(value: Any, role: str) -> str:
    """The name as it looks, in text that JSON and msgpack can both hold."""
    try:
        name = as_it_looks(as_text(value))
    except Rejection as rejection:
        detail = f"as a {role}, {rejection.detail}"
        if type(value) is dict and value:
            inner = listed([f".{path}" for path, _ in islice(flattened(value), MOST_VISITED)])
            detail += f"; end {FLAGS[role]} with one of {inner}"
        raise Rejection(rejection.reason, detail) from None
    if not name:
        raise Rejection(f"no_{role}", f"the {role} is empty")
    if len(name) > LONGEST_NAME:
        advice = "; if it is free text, add --templates" if role == "type" else ""
        raise Rejection("too_long", f"the {role} is over {LONGEST_NAME:,} characters long{advice}")
    try:
        name.encode()
    except UnicodeEncodeError:
        raise Rejection("bad_value", f"the {role} {quoted(name)} is not valid Unicode") from None
    return name


def missing(role: str, expression: str, item: Any) -> Rejection:
    detail = f"no {role} in {expression!r}"
    if type(item) is dict:
        fields = dict(islice(flattened(item), MOST_VISITED))
        detail += f"; the fields are {listed(list(fields)) or 'none'}; name one with {FLAGS[role]}"
        if role == "type" and (lists := _lists_of_objects(fields)):
            detail += f", or add --each {listed(lists[:1])} if that list holds the events"
    return Rejection(f"no_{role}", detail)


def _lists_of_objects(fields: dict[str, Any]) -> list[str]:
    """The longest first."""
    lists = {path: each for path, each in fields.items() if type(each) is list and each}
    paths = [path for path, each in lists.items() if type(each[0]) is dict]
    return sorted(paths, key=lambda path: -len(lists[path]))


def flattened(node: dict[Any, Any], depth: int = DEEPEST_LISTED) -> Iterator[tuple[str, Any]]:
    """Each field's dotted path, with its value."""
    for name, value in node.items():
        if type(value) is dict and value and depth > 1:
            yield from ((f"{name}.{path}", each) for path, each in flattened(value, depth - 1))
        else:
            yield str(name), value
