"""What only the live page does: it follows changes, and says when it cannot."""

import signal

import pytest

from foreshock_worker.clock import now_ms
from tests.kafka.broker import Broker
from tests.kafka.fixtures import real_site  # noqa: F401
from tests.kafka.site import Site
from tests.web.browser.reading import cells, expect
from tests.web.samples import HOUR_MS, link
from tests.web.served import Served, with_topics
from tests.worker.output.samples import warning

pytestmark = pytest.mark.stack


def test_updates_keep_the_readers_row_focus_and_selection(open_live, server):
    def due(key, hours):
        return warning(key, at_ms=now_ms(), lags_ms=(0, hours * HOUR_MS))

    closing = due("closing", 2)
    page = open_live([closing, due("mine", 3)], "now")
    opener = page.locator("tr", has_text="mine").get_by_role("button")
    opener.press("Enter")
    page.evaluate("getSelection().selectAllChildren(document.querySelector('.sentence'))")
    server.publish([closing | {"state": "miss"}, *(due(f"m{n}", 1) for n in range(30))])
    expect(page.locator("#warnings .count")).to_have_text("31")
    assert "closing" not in cells(page, "warnings", "Key")
    expect(opener).to_be_focused()
    expect(opener).to_be_in_viewport()
    assert page.evaluate("String(getSelection())").strip() == "fail is likely on mine."


def test_a_rule_that_retires_leaves_the_table_and_keeps_its_link(open_live, server):
    page = open_live([link("a", "b", id="r1")], "rules")
    server.publish([link("a", "b", id="r1", change="retired", reason="aged_out")])
    expect(page.locator("#rules")).to_contain_text("No rules yet")
    page.goto(f"{server.url}#/rule/r1")
    expect(page.locator(".facts")).to_contain_text("aged out")


def test_times_show_their_zone_and_the_reader_can_choose_utc(open_live):
    page = open_live([warning(id="w1")], "warning/w1")
    expect(page.locator(".facts")).to_contain_text("2026-03-01 19:00:00 GMT+9")
    page.click(".zone")
    page.reload()
    expect(page.locator(".facts")).to_contain_text("2026-03-01 10:00:00 UTC")
    page.click(".zone")


def test_it_says_when_it_has_lost_its_server_and_then_catches_up(page, real_site):  # noqa: F811
    with Served(real_site) as served:
        page.goto(served.url)
        expect(page.get_by_role("alert")).to_contain_text("there is no topic")
        with_topics(real_site)
        served.ready().publish([warning("m1")])
        expect(page.get_by_role("alert")).to_contain_text("No worker is running")
        expect(page.locator("#warnings .place a")).to_have_text("m1")
        served.stop()
        expect(page.get_by_role("alert")).to_contain_text("Lost the server")
        assert cells(page, "warnings", "Key") == ["m1"]
        served.start()
        served.publish([warning("m1", state="miss"), warning("m2")])
        expect(page.locator("#warnings .place a")).to_have_text("m2")
        expect(page.locator(".state")).to_have_text("Live")


def test_it_says_when_it_has_lost_kafka_and_then_catches_up(page):
    with Broker() as broker, Site(broker.address) as site, Served(with_topics(site)) as served:
        served.ready().publish([warning("m1")])
        page.goto(served.url)
        expect(page.locator(".state")).to_have_text("Live")
        broker.process.send_signal(signal.SIGSTOP)
        expect(page.get_by_role("alert")).to_contain_text("Lost Kafka")
        assert cells(page, "warnings", "Key") == ["m1"]
        assert (served.get("readyz")[0], served.get("healthz")[0]) == (503, 200)
        broker.process.send_signal(signal.SIGCONT)
        served.ready().publish([warning("m2")])
        expect(page.locator("#warnings .place a")).to_have_text(["m1", "m2"])
        expect(page.locator(".state")).to_have_text("Live")
