import json
import subprocess

import msgpack

from tests.worker.output.commands import announced, publish, running
from tests.worker.output.samples import episode


def test_only_the_latest_of_what_is_live_is_printed_rules_first(site):
    kept, gone = announced("kept"), announced("gone")
    updated = kept | {"change": "updated", "support": 28}
    publish(site, episode(), kept, gone, gone | {"change": "retired"})
    publish(site, updated, encode=msgpack.packb)
    done = site.command("findings", "--format", "jsonl")
    assert list(map(json.loads, done.stdout.splitlines())) == [updated, episode()]


def test_a_kind_that_was_not_asked_for_is_not_said_to_be_absent(site):
    publish(site, episode(), announced("sw1"))
    for asked, other in [("rule", "episode"), ("episode", "rule")]:
        printed = site.command("findings", "--kind", asked).stdout
        assert printed.startswith(f"1 {asked}\n") and other not in printed


def test_following_prints_what_is_live_and_then_each_change(site):
    record = announced("sw1")
    publish(site, episode(), record)
    with running(site, "findings", "--follow", "--kind", "rule", stdout=subprocess.PIPE) as process:
        assert process.stdout.readline().split()[:3] == ["new", "rule", "sw1"]
        publish(site, episode(key="sw2"), record | {"change": "retired", "reason": "aged_out"})
        assert process.stdout.readline().split()[:3] == ["retired", "rule", "sw1"]


def test_following_waits_for_the_worker_to_make_the_topic(site):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with running(site, "findings", "--follow", **pipes) as process:
        assert "waiting for" in process.stderr.readline()
        publish(site, announced("sw1"))
        assert "sw1" in process.stdout.readline()


def test_a_failure_leaves_an_earlier_output_file_alone(site, tmp_path):
    file = tmp_path / "report.html"
    file.write_text("yesterday's")
    done = site.command("findings", "--output", file)
    assert (done.returncode, file.read_text()) == (1, "yesterday's")
    assert "there is no topic" in done.stderr
