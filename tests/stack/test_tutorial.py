"""The tutorial's commands, in order, on Apache Kafka and the real Alertmanager."""

import os
import re
import subprocess
import sys
from contextlib import ExitStack

import pytest

from tests.data import ROOT
from tests.kafka.fixtures import real_site  # noqa: F401
from tests.kafka.waiting import wait_for
from tests.markdown import blocks
from tests.stack import servers
from tests.stack.tools import tool

PAGE = (ROOT / "docs" / "tutorial.md").read_text(encoding="utf-8")
INSPECT, BACKTEST, TEACH, FINDINGS, FORWARD, VIBRATE, AGENT, TRIP = blocks(PAGE, "sh")
SCORES, RULE, SUMMARY = (block.strip() for block in blocks(PAGE, "text"))


class Shell:
    """Runs a block of the page, with the test's own address and topic in place of the page's."""

    def __init__(self, started, spellings):
        self._started, self._spellings = started, spellings

    def run(self, block):
        for written, used in self._spellings.items():
            block = block.replace(written, used)
        printed = ""
        for line in block.replace("\\\n", "").splitlines():
            if line.endswith("&"):
                self._start(line.removesuffix("&"))
            else:
                done = subprocess.run(line, shell=True, stdout=subprocess.PIPE, text=True)
                printed += done.stdout
        return printed

    def _start(self, line):
        with open("printed", "a") as printed:
            process = subprocess.Popen(f"exec {line}", shell=True, stdout=printed, stderr=printed)
        self._started.enter_context(process)
        self._started.callback(process.kill)


@pytest.fixture(autouse=True)
def a_clone(tmp_path, monkeypatch):
    for folder in ("examples", "deploy"):
        (tmp_path / folder).symlink_to(ROOT / folder)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)


def test_the_steps_with_no_broker_print_what_the_page_shows():
    printed = subprocess.check_output(["sh", "-ec", INSPECT + BACKTEST], text=True)
    assert set(SCORES.splitlines()) <= set(printed.splitlines())


def test_the_agent_is_shown_as_it_is():
    [shown] = blocks(PAGE, "python")
    assert shown in (ROOT / "examples" / "agent.py").read_text()


@pytest.mark.stack
def test_a_file_of_alarms_leads_to_a_page(real_site, tmp_path, monkeypatch):  # noqa: F811
    settings = {"BROKERS": real_site.brokers, "NAME": real_site.name, "LISTEN": "127.0.0.1:0"}
    for name, value in settings.items():
        monkeypatch.setenv(f"FORESHOCK_{name}", value)
    address = servers.free_address()
    spellings = {
        "127.0.0.1:9093": address,
        " pumps": f" {real_site.name}-pumps",
        "prometheus-alertmanager": str(tool("prometheus-alertmanager")),
    }
    with ExitStack() as started:
        shell = Shell(started, spellings)
        shell.run(TEACH)
        wait_for(lambda: RULE in shell.run(FINDINGS), "the rule", every_s=1)
        shell.run(FORWARD)
        shell.run(VIBRATE)
        shell.run(AGENT)
        wait_for(lambda: servers.answers(address, "/-/ready"), "Alertmanager")
        [alert] = wait_for(lambda: servers.active_alerts(address), "the page")
        assert alert["labels"]["alertname"] == "ForeshockWarning"
        summary = alert["annotations"]["summary"]
        assert re.fullmatch(re.sub(r"(?<= )\d+", r"\\d+", SUMMARY), summary)
        assert alert["receivers"] == [{"name": "warnings"}]
        printed = (tmp_path / "printed").read_text
        wait_for(lambda: f"Start the standby for pump-2: {summary}" in printed(), printed)
        shell.run(TRIP)
        wait_for(lambda: not servers.active_alerts(address), "the resolve")
