"""The figures of the Record view."""

import tracemalloc
from random import Random
from statistics import median_low

import pytest

from foreshock_worker.web.scorecard import MOST_PERIODS, MOST_TYPES, Scorecard
from tests.web.samples import HOUR_MS, hit, miss, scored_day
from tests.worker.output.samples import FLOOD, START_MS, incident, warning


def summary(records, consequent=()):
    scorecard = Scorecard(consequent)
    for record in records:
        scorecard.count(record)
    return scorecard.summary()


def test_the_totals_follow_their_definitions():
    warnings, incidents = scored_day()
    score = summary([*warnings, warning("still open"), *incidents])
    total = score["total"]
    assert (total["precision"], total["notice_ms"]) == (3 / 4, 30_000)
    assert (total["recall"], score["recall_of_warned_types"]) == (3 / 9, 3 / 5)
    assert total["pages_saved"] == 3 / 9
    assert score["calibration"] == [
        {"warnings": 1, "claimed": 0.55, "actual": 0},
        {"warnings": 3, "claimed": pytest.approx(0.82), "actual": 1},
    ]


def test_recall_is_of_the_consequent_types_and_pages_saved_of_all():
    warnings, incidents = scored_day()
    score = summary(warnings + incidents, consequent=("fa*",))
    assert (score["total"]["recall"], score["total"]["pages_saved"]) == (3 / 5, 3 / 9)
    assert {row["type"]: row["recall"] for row in score["types"]} == {"fail": 0.6, "error2": None}


def test_an_alarm_that_is_continued_is_no_onset_and_no_page():
    sequel = incident(FLOOD[:2])
    sequel["alarms"][0]["continued"] = True
    total = summary([sequel])["total"]
    assert (total["onsets"], total["pages"]) == (1, 0)


def test_without_incidents_recall_is_unknown():
    total = summary(scored_day()[0])["total"]
    assert (total["precision"], total["recall"], total["pages_saved"]) == (0.75, None, None)


def test_hits_from_a_time_with_no_incidents_do_not_raise_recall():
    warnings, incidents = scored_day()
    assert summary(warnings + incidents[2:], ("fail",))["total"]["recall"] == 1 / 3


@pytest.mark.parametrize("seed", range(3))
def test_periods_stay_few_and_add_up_to_the_total(seed):
    random = Random(seed)
    notices_s = [random.randrange(1, 100) for _ in range(500)]
    times_ms = [START_MS + random.randrange(4000 * HOUR_MS) for _ in notices_s]
    hits = [hit(at_ms=at, notice_s=s) for at, s in zip(times_ms, notices_s, strict=True)]
    score = summary([*hits, miss(at_ms=0)])
    assert MOST_PERIODS / 3 < len(score["periods"]) <= MOST_PERIODS
    assert score["total"]["notice_ms"] == 1000 * median_low(notices_s)
    for period in score["periods"][1:]:
        inside = [0 <= at - period["start_ms"] < score["period_ms"] for at in times_ms]
        assert period["hits"] == sum(inside)


def test_a_flood_of_types_is_counted_in_bounded_memory():
    scorecard = Scorecard()
    alarms = ([("sw1", f"id {number}", 0, 1, None)] for number in range(8 * MOST_TYPES))
    tracemalloc.start()
    for each in alarms:
        scorecard.count(incident(each))
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    *named, others = scorecard.summary()["types"]
    assert (len(named), others["type"], others["onsets"]) == (MOST_TYPES, None, 7 * MOST_TYPES)
    assert held < 1_500_000
