"""The kinds of record that are listed together, and which keys and types a record is about."""

from collections.abc import Iterable

from foreshock.records import Finding

Kinds = tuple[str, ...]

FINDINGS: Kinds = ("rule", "group", "episode")


def keys_of(record: Finding) -> Iterable[str]:
    if record["kind"] == "incident":
        return (alarm["key"] for alarm in record["alarms"])
    return () if record["key"] is None else (record["key"],)


def types_of(record: Finding) -> Iterable[str]:
    match record["kind"]:
        case "incident":
            return (alarm["type"] for alarm in record["alarms"])
        case "warning":
            return (record["expect"],)
        case "rule":
            return (*record["antecedent"], *record["consequent"], *record.get("via", ()))
        case _:
            return tuple(record["events"])
