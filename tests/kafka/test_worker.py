"""The worker, end to end. Each test that takes `site` runs on both brokers."""

import socket
import subprocess
import sys

import msgpack
import orjson
import pytest

from foreshock_worker.clock import now_ms
from foreshock_worker.monitoring.catalogue import CATALOGUE
from tests.kafka.agreement import assert_agrees, ids, mine, mine_file
from tests.kafka.process import Worker
from tests.kafka.site import IMPATIENT, plain
from tests.kafka.traffic import DAY_MS, cascades, some_alarms
from tests.kafka.waiting import free_port


def test_findings_from_several_topics_and_formats_are_those_of_mine(site, tmp_path):
    events, packed = some_alarms(2000), f"{site.name}-packed"
    site.create(packed, partitions=2)
    site.send(events[::2])
    site.send_raw(
        (msgpack.packb({"host": k, "what": t, "at": ms}) for k, t, ms in events[1::2]), packed
    )
    config = tmp_path / "foreshock.toml"
    config.write_text(
        f'[[sources]]\ntopics = ["{packed}"]\ninput_format = "msgpack"\n'
        'key_field = "host"\ntype_field = "what"\ntime_field = "at"\n'
    )
    site.inputs.append(packed)

    worker = site.start("--config", config)
    site.settle()

    assert worker.metric("events_total") == len(events)
    worker.wait_for(lambda: worker.metric("keys") == len({key for key, *_ in events}), "the keys")
    worker.wait_for(lambda: worker.metric("strongest_rule_confidence"), "the strongest rules")
    page = worker.get("/metrics")[1]
    assert all(f"# TYPE {each.name} {each.kind}\n" in page for each in CATALOGUE)
    assert worker.metric("findings_total") == len(site.changes())
    for record in site.records(site.names.findings):
        finding = orjson.loads(record.value())
        assert record.key().decode() == finding["id"]
        assert dict(record.headers()) == {key: finding[key].encode() for key in ("kind", "change")}
    mined = mine(events)
    assert ids(mined, "rule")
    assert_agrees(site, mined)


def test_a_restart_keeps_the_histories_and_announces_nothing_twice(site):
    events = some_alarms(2000)
    site.send(events[:1000])
    site.start()
    site.settle()
    site.stop()
    before = len(site.changes())

    site.start()
    site.send(events[:1000])
    site.settle()
    assert len(site.changes()) == before
    site.send(events[1000:])

    assert_agrees(site, mine(events))


def test_unreadable_messages_are_kept_whole_and_can_be_retried(site):
    events, at = cascades("sw1"), now_ms()
    misnamed = [orjson.dumps({"key": key, "alarm": type, "time": ms}) for key, type, ms in events]
    unreadable = {
        b"{not json": "malformed",
        b'{"key": "k", "type": "t"}': "no_time",
        b'{"key": "k", "type": "t", "time": "soon"}': "bad_time",
        plain("k", "t", at + 2 * DAY_MS): "future",
    }
    site.send_raw([*unreadable, None], key=b"\xff", headers=[("trace", b"7")], partition=1)
    site.send_raw(misnamed, partition=1)
    site.send(cascades("sw2"), partition=1)

    worker = site.start()
    site.settle()

    rejected = {record.value(): record for record in site.records(site.names.rejected)}
    assert rejected.keys() == {*unreadable, *misnamed}
    for offset, (value, reason) in enumerate(unreadable.items()):
        headers = {name: text.decode() for name, text in rejected[value].headers()}
        origin = {"topic": site.topic, "partition": "1", "offset": str(offset)}
        assert headers.items() >= {"reason": reason, "trace": "7", **origin}.items()
        assert rejected[value].key() == b"\xff"
        assert worker.metric("rejected_total", reason=reason) == 1
    assert worker.metric("skipped_total", reason="null") == 1
    assert {finding["key"] for finding in site.live()} == {"sw2"}

    assert "sent 16 events" in site.command("retry", "--type-field", "type|alarm").stdout
    again = site.command("retry", "--type-field", "type|alarm").stdout
    assert "Read 4 rejected messages, and sent 0 events" in again
    site.settle()
    assert {finding["key"] for finding in site.live()} == {"sw1", "sw2"}


@pytest.mark.parametrize("pool", ["all", "site"])
def test_a_pool_is_mined_whole(site, tmp_path, pool):
    start_ms = now_ms() - 20 * DAY_MS
    lines = [
        orjson.dumps({"key": key, "type": type, "time": ms, "site": f"dc{n % 3}"})
        for n in range(90)
        for key, type, ms in cascades(f"sw{n}", 1, start_ms + n * 7_000_000)
    ]
    (tmp_path / "fleet.jsonl").write_bytes(b"\n".join(lines))
    site.send_raw(lines)

    site.start("--pool", pool, "--output-format", "msgpack")

    mined = mine_file(tmp_path / "fleet.jsonl", "--pool", pool)
    assert len(ids(mined, "rule")) == (1 if pool == "all" else 3)
    assert_agrees(site, mined, "--pool", pool)
    assert msgpack.unpackb(site.records(site.names.findings)[0].value())["version"] == 1


FAULTY_RUN = """
import sys
from foreshock_worker import cli
from foreshock_worker.state.shard import Shard
Shard.report = lambda *_: 1 / 0
sys.exit(cli.main())
"""


def test_a_fault_in_an_agent_ends_the_worker_with_nothing_committed(site):
    events = cascades("sw1")
    site.send(events)
    flags = [*site.flags, *IMPATIENT, "--topics", site.topic, "--listen", "127.0.0.1:0"]

    done = subprocess.run([sys.executable, "-c", FAULTY_RUN, "run", *flags], capture_output=True)

    assert done.returncode == 1 and b"ZeroDivisionError" in done.stderr
    site.start()
    assert_agrees(site, mine(events))


def test_without_a_broker_the_worker_is_healthy_but_not_ready_and_stops_cleanly():
    worker = Worker(["--brokers", f"127.0.0.1:{free_port()}", "--log-format", "json"])
    try:
        worker.wait_for(lambda: "cannot reach Kafka" in worker.log, "a warning")
        assert worker.get("/healthz")[0] == 200
        assert worker.get("/readyz")[0] == 503
        worker.stop()
    finally:
        worker.kill()
    assert all(orjson.loads(line)["level"] for line in worker.log.splitlines())


def test_a_taken_port_ends_the_worker_with_one_line():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        address = f"127.0.0.1:{taken.getsockname()[1]}"
        worker = Worker(["--brokers", f"127.0.0.1:{free_port()}", "--listen", address])
        assert worker.exit_code() == 1
    assert worker.log.startswith(f"foreshock: cannot listen on {address}")
    assert len(worker.log.splitlines()) == 1


def test_the_workers_own_topics_are_refused_as_input():
    worker = Worker(["--brokers", f"127.0.0.1:{free_port()}", "--topics", "foreshock.findings"])
    assert worker.exit_code() == 2
    assert "foreshock.findings is one of the worker's own" in worker.log
