"""The HTML report, in headless Chromium."""

from itertools import combinations
from random import Random

import pytest

from foreshock_worker.output import report
from tests.stack.tools import tool
from tests.worker.output.samples import episode, rule

pytestmark = pytest.mark.stack

ROWS = "#rules tbody tr"
FLEET = [
    rule(["fan"], ["heat"], "1", confidence=0.6, support=18),
    rule(["heat"], ["reset"], "11", lead_time_ms={"p10": 1000, "p50": 2000, "p90": 10_000}),
    rule(["psu_a", "psu_b"], ["reset"], "2", order="parallel", confidence=0.3, support=9),
    episode(["fan", "heat"], "1"),
    episode(["noise"], "2"),
]


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=tool("chromium"), args=["--disable-quic"])


@pytest.fixture
def show(browser, tmp_path):
    """Opens a report. Any error, dialog or further request fails the test."""
    page = browser.new_page(offline=True)
    file = tmp_path / "report.html"
    faults = []
    page.on("pageerror", lambda error: faults.append(error.stack))
    page.on("console", lambda message: faults.append(message.text))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda sent: sent.url == file.as_uri() or faults.append(sent.url))

    def show(findings):
        file.write_text(report.page(findings), encoding="utf-8")
        page.goto(file.as_uri())
        return page

    yield show
    page.close()
    assert faults == []


def keys(page):
    return page.locator(f"{ROWS} .place").all_inner_texts()


def boxes(page):
    return {
        node.locator("title").text_content(): node.locator("rect").bounding_box()
        for node in page.locator(".node").all()
    }


def test_the_graph_puts_causes_left_of_their_effects(show):
    page = show(FLEET)
    left = {name: box["x"] for name, box in boxes(page).items()}
    assert left["fan"] < left["heat"] < left["reset"] > left["psu_a + psu_b"]
    assert page.locator(".link").count() == 3


def test_no_two_types_overlap_in_a_graph_with_cycles(show):
    random = Random(1)
    page = show(
        [rule([f"t{random.randrange(12)}"], [f"t{random.randrange(12)}"]) for _ in range(40)]
    )
    assert len(boxes(page)) == 12
    for a, b in combinations(boxes(page).values(), 2):
        assert any(
            a[at] + a[size] <= b[at] or b[at] + b[size] <= a[at]
            for at, size in (("x", "width"), ("y", "height"))
        )


def test_a_heading_sorts_and_then_reverses(show):
    page = show(FLEET)
    heading = page.locator("#rules").get_by_role("button", name="Key")
    heading.click()
    assert keys(page) == ["1", "2", "11"]
    heading.click()
    assert keys(page) == ["11", "2", "1"]
    page.locator("#rules").get_by_role("button", name="Confidence").click()
    assert keys(page) == ["11", "1", "2"]


def test_a_whole_key_matches_itself_alone_in_every_section(show):
    page = show(FLEET)
    page.fill("[name=key]", "1")
    assert keys(page) == ["1"]
    assert page.locator("#episodes tbody .chip").all_inner_texts() == ["fan", "heat"]
    assert boxes(page).keys() == {"fan", "heat"}


def test_a_pool_is_one_key_to_filter_by(show):
    pooled = [rule([f"t{keys}"], key=None, pool="all", keys=keys) for keys in (3, 40)]
    page = show(FLEET + pooled)
    page.fill("[name=key]", "pool all")
    assert keys(page) == ["pool all", "pool all"]


def test_filters_combine_and_clear(show):
    page = show(FLEET)
    page.fill("[name=type]", "RES")
    assert keys(page) == ["11", "2"]
    page.fill("[name=confidence]", "50")
    assert keys(page) == ["11"]
    page.click("text=Clear")
    page.get_by_text("1 to 3 of 3").wait_for()
    assert len(keys(page)) == 3


def test_clicking_a_type_filters_by_it(show):
    page = show(FLEET)
    page.locator(".node", has_text="fan").click()
    assert keys(page) == ["1"]


def test_a_lead_time_is_drawn_against_the_axis(show):
    page = show(FLEET)
    spread = page.locator(".spread").first.bounding_box()
    ticks = [page.locator(".axis").get_by_text(t, exact=True) for t in ("1 s", "10 s")]
    centres = [box["x"] + box["width"] / 2 for box in (tick.bounding_box() for tick in ticks)]
    assert [spread["x"], spread["x"] + spread["width"]] == pytest.approx(centres, abs=1)


def test_a_row_opens_to_its_evidence(show):
    page = show(FLEET)
    page.locator(ROWS).first.press("Enter")
    assert FLEET[1]["text"] in page.inner_text(".evidence")


@pytest.mark.parametrize(
    "name", ["<script>", "</script><img src=x onerror=alert(1)>", "=1+1", "__proto__"]
)
def test_a_name_stays_text(show, name):
    page = show([rule([name], ["b"], name), episode([name], name)])
    page.locator(ROWS).click()
    assert page.locator("td .chip").all_inner_texts() == [name, "b", name]
    assert name in boxes(page)
    assert (page.locator("script").count(), page.locator("img").count()) == (2, 0)


def test_an_empty_report_says_so(show):
    assert "No rules." in show([]).inner_text("#rules")


def test_ten_thousand_rules_make_a_small_document_that_reaches_each(show):
    rules = [rule([f"a{n % 97}"], [f"a{n % 89}"], f"sw{n}", lift=n) for n in range(10_000)]
    page = show(rules + [episode(key=f"sw{n}") for n in range(50_000)])
    assert page.locator("main *").count() < 2000
    page.locator("#rules").get_by_role("button", name="Lift").click()
    page.locator("#rules").get_by_role("button", name="Next").click()
    assert keys(page)[0] == "sw9979"
    page.fill("[name=key]", "sw4321")
    assert keys(page) == ["sw4321"]


def test_a_phone_does_not_scroll_the_page_sideways(show):
    page = show(FLEET)
    page.set_viewport_size({"width": 380, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 380
