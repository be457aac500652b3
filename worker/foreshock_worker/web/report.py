"""The page as a file, with its data inside: the report of `mine`, and that of `backtest`."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from heapq import nlargest
from itertools import count
from typing import Any, NamedTuple

from foreshock.records import Finding
from foreshock_worker.web.document import document, ranked
from foreshock_worker.web.scorecard import Scorecard

# Of each kind. The figures are of all, however many.
MOST_CLOSED = 10_000


class Backtest(NamedTuple):
    """What a replay gave. Records are in their last states."""

    warnings: Iterable[Finding]
    incidents: Iterable[Finding]
    # Rows of warn_above, warnings, precision and recall.
    trade_off: Sequence[Mapping[str, float | None]]
    warn_above: float
    consequent: tuple[str, ...]
    until_ms: int


def page(
    findings: Iterable[Finding], advice: Iterable[str] = (), backtest: Backtest | None = None
) -> str:
    """`advice` is shown if there are no rules."""
    records: list[Finding] = []
    episodes: list[Finding] = []
    for finding in findings:
        (episodes if finding["kind"] == "episode" else records).append(ranked(finding))
    data = {"source": "report", "records": records, "advice": list(advice), **_packed(episodes)}
    return document(data | _replayed(backtest, records) if backtest else data)


def _packed(episodes: Iterable[Finding]) -> dict[str, Any]:
    """Episodes can run to hundreds of thousands, so each is a list of numbers into `names`."""
    number: dict[str | None, int] = defaultdict(count().__next__)
    rows = []
    for episode in episodes:
        fields = map(episode.get, ("order", "key", "pool", "since", "until", "announced_at"))
        rows.append([episode["support"], *(number[name] for name in (*fields, *episode["events"]))])
    return {"episodes": rows, "names": list(number)}


def _replayed(backtest: Backtest, findings: list[Finding]) -> dict[str, Any]:
    warnings, incidents = list(backtest.warnings), list(backtest.incidents)
    scorecard = Scorecard(backtest.consequent)
    for record in (*warnings, *incidents):
        scorecard.count(record)
    return {
        "source": "backtest",
        "records": [*findings, *_open_and_latest(warnings), *_open_and_latest(incidents)],
        "until_ms": backtest.until_ms,
        "score": scorecard.summary()
        | {"trade_off": backtest.trade_off, "warn_above": backtest.warn_above},
    }


def _open_and_latest(records: list[Finding]) -> list[Finding]:
    closed = (record for record in records if record["state"] != "open")
    latest = nlargest(MOST_CLOSED, closed, key=lambda each: each.get("at") or each["root"]["time"])
    return [record for record in records if record["state"] == "open"] + latest
