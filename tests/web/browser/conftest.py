"""One headless Chromium for the whole run. Any error, dialog or foreign request fails a test."""

import pytest

from foreshock_worker.web import report
from tests.kafka.fixtures import shared_broker
from tests.kafka.site import Site
from tests.stack.tools import tool
from tests.web.served import Served, with_topics


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=tool("chromium"), args=["--disable-quic"])


@pytest.fixture(scope="session")
def context(browser):
    return browser.new_context(timezone_id="Asia/Tokyo", has_touch=True)


@pytest.fixture
def page(context):
    page, faults = context.new_page(), []

    def note_request(request):
        if not request.url.startswith(("file:", "http://127.0.0.1:")):
            faults.append(request.url)

    def note_message(message):
        # Tests stop the server, and ask it for what it does not hold.
        if not message.text.startswith("Failed to load resource"):
            faults.append(message.text)

    page.on("pageerror", lambda error: faults.append(error.stack))
    page.on("console", note_message)
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.on("request", note_request)
    yield page
    page.close()
    assert faults == []


@pytest.fixture
def open_report(page, tmp_path):
    def open_report(findings, view="", **more):
        file = tmp_path / "report.html"
        file.write_text(report.page(findings, **more), encoding="utf-8")
        page.goto(f"{file.as_uri()}#/{view}")
        return page

    return open_report


@pytest.fixture(scope="session")
def shared_server():
    with Site(shared_broker().address) as site, Served(with_topics(site)) as served:
        yield served.ready()


@pytest.fixture
def server(shared_server):
    """`serve` over Apache Kafka, holding nothing."""
    yield shared_server
    for kind in ("rule", "group", "warning", "incident"):
        shared_server.withdraw(shared_server.json(f"api/{kind}s?state=all&limit=1000")["items"])


@pytest.fixture
def open_live(page, server):
    def open_live(records, view=""):
        server.publish(records)
        page.goto(f"{server.url}#/{view}")
        page.wait_for_function("() => !/Waiting|Loading/.test(document.body.innerText)")
        return page

    return open_live


@pytest.fixture(params=["open_report", "open_live"])
def show(request):
    """Runs a test on a report and on the live page."""
    opener = request.getfixturevalue(request.param)
    return lambda findings, view="rules": opener(findings, view)
