"""Findings as CSV, one row each, safe to open in a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from foreshock.records import Finding
from foreshock_worker.errors import printable

COLUMNS = (
    *("kind", "order", "key", "pool", "keys", "antecedent", "consequent", "events"),
    *("support", "antecedent_support", "confidence", "lift"),
    *("lead_time_p10_ms", "lead_time_p50_ms", "lead_time_p90_ms"),
    *("last_seen", "since", "until", "text", "change", "reason", "announced_at", "id", "version"),
)
# ASCII, because a spreadsheet may not take the file for UTF-8.
JOINERS = {"serial": " > ", "parallel": " + "}
FORMULA_STARTS = ("=", "+", "-", "@")


def lines(findings: Iterable[Finding]) -> Iterator[str]:
    line = io.StringIO()
    writer = csv.writer(line, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    for row in chain([COLUMNS], map(_row, findings)):
        writer.writerow(row)
        yield line.getvalue()
        line.seek(0)
        line.truncate()


def _row(finding: Finding) -> list[Any]:
    flat: dict[str, Any] = dict(finding)
    for side in flat.keys() & {"antecedent", "consequent", "events"}:
        flat[side] = JOINERS[finding["order"]].join(flat[side])
    for percentile, millis in flat.get("lead_time_ms", {}).items():
        flat[f"lead_time_{percentile}_ms"] = millis
    flat["last_seen"] = max(flat.get("last_seen", ()), default=None)
    return [_inert(flat.get(column)) for column in COLUMNS]


def _inert(cell: Any) -> Any:
    """A leading apostrophe makes a spreadsheet show a formula instead of running it."""
    if not isinstance(cell, str):
        return cell
    text = printable(cell)
    return f"'{text}" if text.lstrip().startswith(FORMULA_STARTS) else text
