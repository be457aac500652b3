"""With 100,000 rules and 10,000 open warnings, the document stays small and reaches each."""

import pytest

from foreshock_worker.clock import now_ms
from foreshock_worker.web.report import Backtest
from tests.kafka.fixtures import real_site  # noqa: F401
from tests.web.browser.reading import cells, expect
from tests.web.samples import HOUR_MS, link
from tests.web.served import Served, with_topics
from tests.worker.output.samples import warning

pytestmark = pytest.mark.stack

SIZES = [3000, pytest.param(100_000, marks=pytest.mark.slow)]


def fleet(size):
    lags = {"edges_ms": [1000 * 2**n for n in range(21)], "seen": [9] * 20, "chance": [0.25] * 20}
    rules = [
        link(f"a{n % 97}", f"a{n % 89}", f"sw{n // 10}", lift=2.0 + n, lags=lags)
        for n in range(size)
    ]
    start_ms = now_ms() + HOUR_MS
    return rules, [warning(f"sw{n}", at_ms=start_ms + n) for n in range(size // 10)]


def use(page, size):
    expect(page.locator("#warnings .count")).to_have_text(f"{size // 10:,}")
    assert page.locator("main *").count() < 2000
    page.get_by_role("link", name="Rules").click()
    page.get_by_role("button", name="Lift").click()
    page.locator("#rules").get_by_role("button", name="Next").click()
    assert cells(page, "rules", "Key")[0] == f"sw{size // 10 - 3}"
    assert page.locator("main *").count() < 2000
    page.fill("[name=key]", "sw123")
    assert cells(page, "rules", "Key") == ["sw123"] * 10


@pytest.mark.parametrize("size", SIZES)
def test_a_report(open_report, size):
    rules, warnings = fleet(size)
    use(open_report(rules, "now", backtest=Backtest(warnings, [], [], 0.5, (), now_ms())), size)


@pytest.mark.parametrize("size", SIZES)
def test_the_live_page(page, real_site, size):  # noqa: F811
    rules, warnings = fleet(size)
    with Served(with_topics(real_site)) as served:
        served.ready().publish(rules + warnings)
        page.goto(served.url)
        use(page, size)
        assert served.json("api/status")["overfull"] == []
