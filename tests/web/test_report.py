"""What a report's file holds."""

import re

import orjson

from foreshock_worker.web import report
from tests.web.samples import miss
from tests.worker.output.samples import FLOOD, START_MS, episode, incident, warning


def data_of(page):
    return orjson.loads(re.search(r'id="data">(.*?)</script>', page)[1])


def test_a_long_backtest_lists_the_latest_and_the_largest_and_scores_all(monkeypatch):
    monkeypatch.setattr(report, "MOST_LATEST", 2)
    monkeypatch.setattr(report, "MOST_LARGEST", 1)
    warnings = [warning(at_ms=0), *(miss(at_ms=START_MS + n) for n in range(2))]
    sizes = enumerate([1, 5, 2, 1, 1])
    incidents = [incident(FLOOD[:size], START_MS + n, state="closed") for n, size in sizes]
    backtest = report.Backtest(iter(warnings), iter(incidents), [], 0.5, (), START_MS)
    data = data_of(report.page([], backtest=backtest))
    listed = [*warnings, incidents[1], *incidents[3:]]
    assert {each["id"] for each in data["records"]} == {each["id"] for each in listed}
    assert (data["cut"], data["score"]["total"]["onsets"]) == (["incident"], 10)


def test_a_single_event_is_listed_once():
    twins = [
        episode(events, id=f"{order} {events}", order=order)
        for events in (["a"], ["a", "b"])
        for order in ("serial", "parallel")
    ]
    assert len(data_of(report.page(twins))["episodes"]) == 3


def test_a_report_may_ask_nothing_of_any_server():
    policy = re.search(r'content="(default-src.*?)"', report.page([]))[1].split("; ")
    assert {"default-src 'none'", "connect-src 'none'"} <= set(policy)
