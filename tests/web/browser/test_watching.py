"""Warnings, incidents and their record: on the live page, and in a backtest's report."""

import pytest

from foreshock_worker.clock import now_ms
from foreshock_worker.web.report import Backtest
from tests.kafka.fixtures import real_site  # noqa: F401
from tests.web.browser.reading import boxes, cells, expect, scrolls_sideways
from tests.web.samples import HOUR_MS, hit, link, miss, scored_day
from tests.web.served import Served, with_topics
from tests.worker.output.samples import FLOOD, START_MS, incident, warning

pytestmark = pytest.mark.stack

TRADE_OFF = [
    {"warn_above": 0.5, "warnings": 4, "precision": 0.75, "recall": 0.6},
    {"warn_above": 0.9, "warnings": 0, "precision": None, "recall": 0},
]


def backtest(records, consequent=()):
    warnings, incidents = (
        [it for it in records if it["kind"] == kind] for kind in ("warning", "incident")
    )
    return Backtest(warnings, incidents, TRADE_OFF, 0.5, consequent, now_ms())


@pytest.fixture(params=["backtest", "live"])
def watch(request, open_report):
    if request.param == "live":
        return request.getfixturevalue("open_live")
    return lambda records, view: open_report(
        [it for it in records if it["kind"] == "rule"], view, backtest=backtest(records)
    )


def headlines(page):
    expect(page.locator(".headline")).to_have_count(4)
    return page.locator(".headline").all_inner_texts()


def test_warnings_come_soonest_first_with_probability_time_left_and_reason(watch):
    later = warning("m1", at_ms=now_ms(), lags_ms=(22 * HOUR_MS, 26 * HOUR_MS))
    sooner = warning("m2", at_ms=now_ms(), lags_ms=(0, HOUR_MS), probability=0.996)
    later["because"][0]["key"] = "m9"
    page = watch([later, sooner, hit("m3"), warning("overdue")], "now")
    assert cells(page, "warnings", "Key") == ["m2", "m1", "overdue"]
    assert cells(page, "warnings", "Time left")[:2] == ["within 60 min", "22 to 26 h"]
    assert cells(page, "warnings", "Reason")[1].startswith("error2 on m9+error3")
    assert cells(page, "warnings", "Probability") == ["99%", "79%", "79%"]
    assert cells(page, "warnings", "Reason")[0] == "error2+error3 followed by it 21 of 26 times"


def test_an_incident_is_a_timeline_from_its_root(watch):
    page = watch([incident(FLOOD), incident(at_ms=START_MS + 1)], "now")
    assert page.locator(".offset").all_inner_texts() == ["root", "+20 s", "+21 s", "+30 s", "+40 s"]
    second = page.locator(".alarm").nth(1).inner_text()
    assert second == "uplink_down \N{MULTIPLICATION SIGN}42 on leaf1 after the root"
    assert page.locator(".alarm").nth(3).inner_text() == "bgp_down on leaf1 after uplink_down"
    _, uplink, _, bgp, fan = boxes(page, ".track i")
    assert bgp["left"] == pytest.approx(uplink["right"], abs=1)
    assert fan["width"] == pytest.approx(2 * uplink["width"], abs=1)
    assert cells(page, "incidents", "Alarm") == ["psu_fail"]


def test_a_large_incident_can_be_brought_above_newer_ones(watch):
    page = watch([incident(FLOOD), incident(FLOOD[:2], START_MS + 1)], "now")
    assert page.locator(".incident").first.locator("li").count() == 2
    page.get_by_role("button", name="Largest first").click()
    assert page.locator(".incident").first.locator("li").count() == 5


def test_a_key_has_its_rules_warnings_and_incidents_together(watch):
    others = [warning("leaf11"), link("c", "d", "leaf11"), incident(at_ms=0)]
    own = [warning("leaf1"), miss("leaf1", "stall"), link("a", "b", "leaf1"), incident(FLOOD)]
    page = watch(others + own, "key/leaf1")
    assert page.locator("h2").all_inner_texts() == [
        *("Warnings1", "Incidents1", "Cascades", "Rules1", "Closed warnings1", "Closed incidents")
    ]
    page.evaluate("location.hash = '#/key/leaf'")
    expect(page.locator("main")).to_contain_text("No such key")


def test_the_past_lists_what_has_closed_newest_first(watch):
    closed = [hit(at_ms=START_MS), miss(expect="stall", at_ms=START_MS + 1)]
    page = watch([*closed, warning("m9"), incident(FLOOD, state="closed")], "past")
    assert cells(page, "closed-warnings", "Outcome") == ["Did not come", "Came true after 30 s"]
    assert page.locator(".incident").count() == 1
    page.fill("[name=type]", "stall")
    expect(page.locator("#closed-warnings tbody tr")).to_have_count(1)


def test_an_alerts_link_opens_its_record_even_once_that_has_closed(watch):
    records = [hit(id="w1"), incident(FLOOD, id="i1", state="closed"), link("a", "b", id="r1")]
    page = watch(records, "now")
    for record in records:
        page.evaluate(f"location.hash = '#/{record['kind']}/{record['id']}'")
        expect(page.locator(".sentence")).to_have_text(record["text"])
    page.evaluate("location.hash = '#/warning/gone'")
    expect(page.locator("main")).to_contain_text("No such warning")


def test_every_view_fits_a_phone_and_keeps_names_as_text(watch):
    name = "<img src=x onerror=alert(1)>" * 4
    alarms = [(name, name, 0, 1, None), ("b" + name, name, 5, 2, 0)]
    records = [warning(name, name, id="w1"), miss(name, name), incident(alarms, id="i1")]
    page = watch(records, "now")
    page.set_viewport_size({"width": 390, "height": 800})
    for view in ("now", "past", "record", "warning/w1", "incident/i1", f"key/{name}"):
        page.evaluate(
            "view => new Promise(done => { onhashchange = done; location.hash = view; })",
            f"#/{view}?v",
        )
        expect(page.locator("main")).to_contain_text(name)
        assert not scrolls_sideways(page), view
        assert page.locator("img").count() == 0


def test_a_backtest_opens_on_its_record_with_the_trade_off(open_report):
    warnings, incidents = scored_day()
    page = open_report([], backtest=backtest(warnings + incidents, ("fail",)))
    assert headlines(page) == ["75%", "60%", "30 s", "33%"]
    assert "3 of 5 onsets of fail" in page.inner_text("#recall")
    assert page.locator("#precision rect").count() == 4
    assert cells(page, "calibration", "Came true") == ["0%", "100%"]
    assert cells(page, "trade-off", "Recall") == ["60%", "0%"]
    assert cells(page, "types", "Type") == ["fail", "error2"]


def test_the_live_record_says_what_it_does_not_know_until_it_does(page, real_site):  # noqa: F811
    warnings, incidents = scored_day()
    with Served(with_topics(real_site)) as served:
        served.ready().publish(warnings)
        page.goto(f"{served.url}#/record")
        assert headlines(page) == ["75%", "\N{EN DASH}", "30 s", "\N{EN DASH}"]
        assert "Not known" in page.inner_text("#recall")
        served.publish(incidents)
        expect(page.locator(".headline")).to_have_text(["75%", "33%", "30 s", "33%"])
        assert "For the types ever warned of, 60%" in page.inner_text("#recall")
