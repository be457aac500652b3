"""The table of rules and its filters, in a report and on the live page."""

import pytest

from tests.web.browser.reading import (
    boxes,
    cells,
    expect,
    focused_text,
    scrolls_sideways,
    types_drawn,
)
from tests.web.samples import link, pooled
from tests.worker.output.samples import episode, group

pytestmark = pytest.mark.stack

FLEET = [
    link("fan", "heat", "10", hits=18),
    link("link_down", "bgp_down", "11", lead_time_ms={"p10": 1000, "p50": 2000, "p90": 10_000}),
    link("psu", "reset", "2", hits=199, trials=250),
]
LAGS = {"edges_ms": [0, 10_000, 20_000, 40_000, 80_000], "seen": [1, 2, 24, 0], "chance": [0.5] * 4}
EVIDENCED = link("crc", "link_down", lags=LAGS, window_ms={"from": 21_000, "until": 40_000})


def keys(page):
    return cells(page, "rules", "Key")


def test_the_fleets_rules_lead_and_a_rule_near_chance_does_not(show):
    page = show(
        [link("a", "b", "chance", hits=300, trials=300, lift=1.1), *FLEET, pooled("c", "d", hits=5)]
    )
    assert keys(page) == ["Fleet 20 keys", "11", "2", "10", "chance"]
    page.fill("[name=key]", "pool all")
    assert keys(page) == ["Fleet 20 keys"]


def test_a_heading_sorts_and_then_reverses(show):
    page = show(FLEET)
    for order in (["2", "10", "11"], ["11", "10", "2"]):
        page.get_by_role("button", name="Key").click()
        assert keys(page) == order
    page.get_by_role("button", name="Hits").click()
    assert keys(page) == ["2", "11", "10"]


def test_a_key_with_no_findings_is_no_such_key(show):
    page = show(FLEET)
    page.fill("[name=key]", "1")
    assert "No such key" in page.inner_text("main")
    assert keys(page) == []
    page.get_by_role("button", name="11").click()
    assert keys(page) == ["11"]
    page.fill("[name=key]", "1*")
    assert keys(page) == ["11", "10"]


def test_filters_forgive_a_space_go_by_what_is_shown_and_outlive_back(show):
    page = show(FLEET)
    page.locator("[name=type]").press_sequentially("bgp_down ")
    assert keys(page) == ["11"]
    page.get_by_role("button", name="Clear").click()
    page.fill("[name=confidence]", "80")
    assert cells(page, "rules", "Confidence") == ["90%", "80%"]
    page.locator("#rules").get_by_role("link", name="11").click()
    expect(page.locator("h1")).to_have_text("Key 11")
    for again in (page.go_back, page.reload):
        again()
        expect(page.locator("[name=confidence]")).to_have_value("80")
        assert (keys(page), page.inner_text("output")) == (["11", "2"], "80%")
    page.go_back()
    expect(page.locator("[name=confidence]")).to_have_value("0")
    assert len(keys(page)) == 3


def test_a_rule_opens_to_its_lags_against_chance(show):
    page = show([EVIDENCED])
    page.locator("tr.opens .pattern").click()
    expect(page.locator(".sentence")).to_have_text(EVIDENCED["text"])
    seen, (window,) = boxes(page, "rect.seen"), boxes(page, "rect.window")
    assert [box["height"] / seen[0]["height"] for box in seen] == pytest.approx([1, 2, 24, 0], 0.01)
    assert seen[1]["right"] < window["left"] < seen[2]["left"] < seen[2]["right"] < window["right"]
    assert page.locator("line.chance").count() == 7


def test_a_lead_time_is_drawn_against_the_axis(show):
    page = show(FLEET)
    spread = page.locator(".spread").first.bounding_box()
    ticks = [page.locator(".axis").get_by_text(text, exact=True) for text in ("1 s", "10 s")]
    centres = [box["x"] + box["width"] / 2 for box in (tick.bounding_box() for tick in ticks)]
    assert [spread["x"], spread["x"] + spread["width"]] == pytest.approx(centres, abs=1)


def test_groups_neighbours_and_ways_through_are_shown(show):
    page = show([group(), link("a", "a", scope="neighbour"), link("b", "d", hits=9, via=["c"])])
    assert cells(page, "rules", "Rule") == ["a⇒a on a neighbour", "b⇒d via c"]
    assert cells(page, "groups", "Group") == ["bgp_down+link_down"]
    assert page.locator(".link.neighbour").count() == 1


def test_a_phone_has_a_rule_its_figures_and_its_evidence_in_view(show):
    page = show([EVIDENCED, link("long_name_" * 12, "b", "long.key." * 12)])
    page.set_viewport_size({"width": 390, "height": 800})
    page.locator("tr.opens", has_text="crc").get_by_role("button").tap()
    expect(page.locator(".lags")).to_be_visible()
    assert not scrolls_sideways(page)
    assert max(box["right"] for box in boxes(page, "#rules td, .evidence *")) <= 390


def test_the_focus_is_visible_and_stays_put(show):
    page = show([link("a", "b", f"sw{n:02}") for n in range(30)])
    opener = page.get_by_role("button", name="Evidence").last
    for key, is_open in (("Space", "true"), ("Enter", "false")):
        opener.press(key)
        expect(opener).to_have_attribute("aria-expanded", is_open)
        expect(opener).to_be_focused()
    uncovered = """() => {
        const it = document.activeElement, { x, y, width, height } = it.getBoundingClientRect();
        return it.contains(document.elementFromPoint(x + width / 2, y + height / 2))
            && getComputedStyle(it).outlineStyle !== "none";
    }"""
    for _ in range(38):
        page.keyboard.press("Shift+Tab")
        assert page.evaluate(uncovered)
    page.get_by_role("button", name="Next").press("Enter")
    assert (keys(page)[0], focused_text(page)) == ("sw20", "Next")


def test_figures_from_the_topic_each_have_their_date(show):
    announced = {"announced_at": "2026-02-02T00:00:00.000Z"}
    page = show([link("a", "b", **announced)], "key/sw1")
    assert cells(page, "rules", "As of")[0] in ("2026-03-01 10:00 UTC", "2026-03-01 19:00 GMT+9")
    assert "Figures are as of each row's date" in page.inner_text("#rules .title")


def test_a_report_dates_an_episode_that_trails_its_rule(open_report):
    announced = {"announced_at": "2026-02-02T00:00:00.000Z"}
    trailing = episode(["a", "b"], support=12, until="2026-02-14T08:00:00.000Z", **announced)
    page = open_report([link("a", "b", hits=21, **announced), trailing], "key/sw1")
    assert cells(page, "rules", "As of") == ["2026-03-01 10:00 UTC"]
    assert cells(page, "episodes", "As of") == ["2026-02-14 08:00 UTC"]
    page.get_by_role("link", name="Episodes").click()
    assert cells(page, "episodes", "Seen") == ["12"]


def test_a_name_stays_text(show):
    names = [
        "</script><img src=x onerror=alert(1)>",
        "__proto__",
        "$script ${a}",
        "a/b?c#d%",
        "x*y",
    ]
    page = show([*(link(name, "b", name) for name in names), link("\u202eup\x1b", "b")])
    assert {*names, r"\u202eup\x1b"} <= set(page.locator("td .chip").all_inner_texts())
    assert (page.locator("script").count(), page.locator("img").count()) == (2, 0)
    page.locator("#rules").get_by_role("link", name=names[3]).click()
    expect(page.locator("h1")).to_have_text(f"Key {names[3]}")
    assert types_drawn(page) == {names[3], "b"}


def test_with_no_rules_the_page_says_what_to_do(show):
    text = show([]).inner_text("main")
    assert "says what to try" in text
    assert "Choose a type" not in text


def test_a_report_with_no_rules_has_the_terminals_advice(open_report):
    page = open_report([episode()], advice=["No rules in 9 events. Things to try:", "  --pool all"])
    assert page.inner_text(".advice").split("\n\n") == [
        "No rules in 9 events. Things to try:",
        "--pool all",
    ]
