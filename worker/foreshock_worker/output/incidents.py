"""How incidents read: in a table, and as trees of what led to what."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from foreshock.records import Finding
from foreshock.sentences import duration_in_words
from foreshock.timestamps import to_millis
from foreshock_worker.errors import counted, printable
from foreshock_worker.output import wording
from foreshock_worker.output.grid import GAP, Column, Row, Section

MOST_KEYS_NAMED = 3
# Past this, a tree is no longer indented further, or a long chain would run off the screen.
DEEPEST_INDENT = 12


def symptoms(incident: Finding, most: int | None = None) -> list[str]:
    """Each type that is not the root, with its keys, in order of first appearance."""
    keys_by_type: dict[str, dict[str, None]] = defaultdict(dict)
    for alarm in incident["alarms"]:
        if alarm["after"] is not None:
            keys_by_type[alarm["type"]][alarm["key"]] = None
    root_key = incident["root"]["key"]
    named = [name + _on(list(keys), root_key) for name, keys in list(keys_by_type.items())[:most]]
    left_out = len(keys_by_type) - len(named)
    return named + [counted(left_out, "more type")] * bool(left_out)


def key_count(incident: Finding) -> int:
    return len({alarm["key"] for alarm in incident["alarms"]})


def tree(incident: Finding, most: int | None = None) -> Iterator[str]:
    """Each alarm under the one that it was put down to. With `most`, only the first so many."""
    alarms, root = incident["alarms"], incident["root"]
    children = defaultdict(list)
    for place, alarm in enumerate(alarms):
        children[alarm["after"]].append(place)
    # A stack, as a chain can be longer than Python's limit on recursion.
    pending, drawn = [(place, "", "") for place in reversed(children[None])], 0
    while pending and drawn != most:
        place, branch, indent = pending.pop()
        yield printable(branch + _alarm_line(alarms[place], root))
        drawn += 1
        for child in reversed(children[place]):
            joint, trunk = ("└─ ", "   ") if child == children[place][-1] else ("├─ ", "│  ")
            deeper = indent + trunk if len(indent) < DEEPEST_INDENT * len(trunk) else indent
            pending.append((child, indent + joint, deeper))
    if drawn < len(alarms):
        yield f"… and {len(alarms) - drawn:,} more"


def trees(incidents: Sequence[Finding]) -> Iterator[str]:
    for row in _rows(incidents):
        yield f"{row.record['state'].capitalize()}, {_size(row.record)}:"
        yield from tree(row.record)
        yield ""
    yield counted(len(incidents), "incident")


def _alarm_line(alarm: Finding, root: Finding) -> str:
    repeats = f", {counted(alarm['count'], 'time')}" if alarm["count"] > 1 else ""
    if alarm["after"] is None:
        return f"{wording.event(alarm)}{GAP}{wording.moment(alarm['time'])} UTC{repeats}"
    lag_ms = to_millis(alarm["time"]) - to_millis(root["time"])
    lag = f"{'-' if lag_ms < 0 else '+'}{duration_in_words(abs(lag_ms))}" if lag_ms else "at once"
    return f"{wording.event(alarm, root['key'])}{GAP}{lag}{repeats}"


def _on(keys: list[str], root_key: str) -> str:
    if keys == [root_key]:
        return ""
    return f" on {len(keys):,} keys" if len(keys) > MOST_KEYS_NAMED else f" on {', '.join(keys)}"


def _lasted(incident: Finding) -> str:
    millis = to_millis(incident["last_at"]) - to_millis(incident["root"]["time"])
    return duration_in_words(millis) if millis > 0 else ""


def _size(incident: Finding) -> str:
    lasted = f" in {_lasted(incident)}" if _lasted(incident) else ""
    return (
        f"{counted(incident['events'], 'alarm')} on {counted(key_count(incident), 'key')}{lasted}"
    )


def _place(incident: Finding) -> str:
    return wording.place({"key": incident["root"]["key"], "pool": incident.get("pool")})


def _rows(incidents: Sequence[Finding]) -> list[Row]:
    """The open ones and then the closed, each latest first."""

    def recency(incident: Finding) -> tuple[bool, str, str]:
        return incident["state"] == "open", incident["root"]["time"], incident["id"]

    return [Row(incident) for incident in sorted(incidents, key=recency, reverse=True)]


def _in_brief(incident: Finding) -> str:
    began = f"{_size(incident)}, from {wording.moment(incident['root']['time'])} UTC"
    return f"{began}: {then}" if (then := "; ".join(symptoms(incident, 3))) else began


def _symptoms_column(most: int) -> Column:
    return Column("SYMPTOMS", lambda incident: "; ".join(symptoms(incident, most)))


KEY = Column("KEY", _place)
ROOT = Column("ROOT", lambda incident: str(incident["root"]["type"]))
BEGAN = Column("BEGAN (UTC)", lambda incident: wording.moment(incident["root"]["time"]))
STATE = Column("STATE", lambda incident: str(incident["state"]))
ALARMS = Column("ALARMS", lambda incident: f"{incident['events']:,}", is_number=True)
KEYS = Column("KEYS", lambda incident: f"{key_count(incident):,}", is_number=True)
LASTED = Column("LASTED", _lasted, is_number=True)

INCIDENTS = Section(
    "incident",
    _rows,
    (
        (KEY, ROOT, BEGAN, STATE, ALARMS, KEYS, LASTED, _symptoms_column(10)),
        (KEY, ROOT, BEGAN, STATE, ALARMS, _symptoms_column(2)),
        (KEY, ROOT, BEGAN, STATE, ALARMS, KEYS),
    ),
    lambda incident: _place(incident) + GAP + str(incident["root"]["type"]),
    _in_brief,
)
