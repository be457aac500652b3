"""Records as CSV, one row each, safe to open in a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

from foreshock.records import Finding
from foreshock_worker.errors import printable
from foreshock_worker.kinds import FINDINGS, Kinds
from foreshock_worker.output import incidents, warnings

# A new column goes last, as a program may read the others by their place.
FINDING_COLUMNS = (
    *("kind", "order", "key", "pool", "keys", "antecedent", "consequent", "events"),
    *("support", "antecedent_support", "confidence", "lift"),
    *("lead_time_p10_ms", "lead_time_p50_ms", "lead_time_p90_ms"),
    *("last_seen", "since", "until", "text", "change", "reason", "announced_at", "id", "version"),
    *("window_from_ms", "window_until_ms", "via", "scope"),
)
COLUMNS = dict.fromkeys(FINDINGS, FINDING_COLUMNS) | {
    "warning": (
        *("kind", "state", "key", "pool", "expect", "probability", "hits", "trials"),
        *("at", "from", "until", "came_at", "because", "text", "id", "version"),
    ),
    "incident": (
        *("kind", "state", "key", "pool", "root", "at", "last_at", "events", "onsets", "keys"),
        *("symptoms", "text", "id", "version"),
    ),
}
# ASCII, because a spreadsheet may not take the file for UTF-8.
JOINERS = {"serial": " > ", "parallel": " + "}
FORMULA_STARTS = ("=", "+", "-", "@")


def lines(records: Iterable[Finding], kinds: Kinds = FINDINGS) -> Iterator[str]:
    columns = list(dict.fromkeys(column for kind in kinds for column in COLUMNS[kind]))
    return flat_lines(map(_flat, records), columns)


def flat_lines(rows: Iterable[dict[str, Any]], columns: Sequence[str]) -> Iterator[str]:
    line = io.StringIO()
    writer = csv.writer(line, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    cells = ([_inert(row.get(column)) for column in columns] for row in rows)
    for each in chain([columns], cells):
        writer.writerow(each)
        yield line.getvalue()
        line.seek(0)
        line.truncate()


def _flat(record: Finding) -> dict[str, Any]:
    match record["kind"]:
        case "warning":
            return record | {"because": warnings.signs(record)}
        case "incident":
            return _flat_incident(record)
        case _:
            return _flat_finding(record)


def _flat_finding(finding: Finding) -> dict[str, Any]:
    flat = dict(finding)
    for side in flat.keys() & {"antecedent", "consequent", "events"}:
        flat[side] = JOINERS[finding["order"]].join(flat[side])
    for figure in ("lead_time", "window"):
        for part, millis in flat.get(f"{figure}_ms", {}).items():
            flat[f"{figure}_{part}_ms"] = millis
    flat["via"] = JOINERS["serial"].join(flat.get("via", ()))
    flat["last_seen"] = max(flat.get("last_seen", ()), default=None)
    return flat


def _flat_incident(incident: Finding) -> dict[str, Any]:
    root = incident["root"]
    return incident | {
        "key": root["key"],
        "root": root["type"],
        "at": root["time"],
        "onsets": sum(not alarm.get("continued") for alarm in incident["alarms"]),
        "keys": incidents.key_count(incident),
        "symptoms": "; ".join(incidents.symptoms(incident)),
    }


def _inert(cell: Any) -> Any:
    """A leading apostrophe makes a spreadsheet show a formula instead of running it."""
    if not isinstance(cell, str):
        return cell
    text = printable(cell)
    return f"'{text}" if text.lstrip().startswith(FORMULA_STARTS) else text
