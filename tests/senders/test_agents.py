"""Telegraf and the OpenTelemetry Collector. Building them takes Go, and some minutes once."""

import json
import socket

import pytest
import urllib3

from tests.kafka.traffic import cascades
from tests.kafka.waiting import free_port, wait_for
from tests.senders import programs
from tests.senders.running import SMALL, assert_worker_finds, listens, running
from tests.worker.formats.schemas import otlp_request

pytestmark = [pytest.mark.slow, pytest.mark.timeout(1800)]


@pytest.mark.parametrize("encoding", ["otlp_proto", "otlp_json"])
def test_a_worker_reads_what_the_collector_exports(real_site, tmp_path, encoding):
    port, events = free_port(), cascades("web-1") + cascades("web-2")
    logs = {"topic": real_site.topic, "encoding": encoding}
    config = {
        "receivers": {"otlp": {"protocols": {"http": {"endpoint": f"127.0.0.1:{port}"}}}},
        "exporters": {"kafka": {"brokers": [real_site.brokers], "logs": logs}},
        "service": {
            "telemetry": {"metrics": {"level": "none"}},
            "pipelines": {"logs": {"receivers": ["otlp"], "exporters": ["kafka"]}},
        },
    }
    (tmp_path / "config.yaml").write_text(json.dumps(config))
    command = [programs.collector(), "--config", "config.yaml"]
    with running(command, tmp_path, lambda _: listens(port)):
        sent = urllib3.request(
            "POST", f"http://127.0.0.1:{port}/v1/logs", json=otlp_request(events)
        )
        assert sent.status == 200
        wait_for(lambda: real_site.records(real_site.topic), "the export")

    assert_worker_finds(real_site, events, "--preset", "otlp")


def element(tag, *contents):
    """One of ASN.1's, under 128 bytes."""
    return bytes([tag, sum(map(len, contents))]) + b"".join(contents)


def link_down_trap():
    def oid(*arcs):
        return element(0x06, bytes([0x2B, 6, 1, *arcs]))

    uptime = element(0x30, oid(2, 1, 1, 3, 0), element(0x43, b"\1"))
    link_down = element(0x30, oid(6, 3, 1, 1, 4, 1, 0), oid(6, 3, 1, 1, 5, 3))
    id_and_errors = [element(0x02, number) for number in (b"\1", b"\0", b"\0")]
    trap = element(0xA7, *id_and_errors, element(0x30, uptime, link_down))
    return element(0x30, element(0x02, b"\1"), element(0x04, b"public"), trap)


# Telegraf drops a trap with a name that it cannot look up, and Debian ships no MIBs.
MIB = """TEST-MIB DEFINITIONS ::= BEGIN
internet OBJECT IDENTIFIER ::= { iso org(3) dod(6) 1 }
sysUpTime OBJECT IDENTIFIER ::= { internet mgmt(2) mib-2(1) system(1) 3 }
snmpMIBObjects OBJECT IDENTIFIER ::= { internet snmpV2(6) snmpModules(3) snmpMIB(1) 1 }
snmpTrapOID OBJECT IDENTIFIER ::= { snmpMIBObjects snmpTrap(4) 1 }
linkDown OBJECT IDENTIFIER ::= { snmpMIBObjects snmpTraps(5) 3 }
END
"""
TELEGRAF = """
[agent]
flush_interval = "200ms"
snmp_translator = "gosmi"
[[inputs.snmp_trap]]
service_address = "udp://127.0.0.1:{port}"
path = ["{mibs}"]
[[outputs.kafka]]
brokers = ["{site.brokers}"]
topic = "{site.topic}"
data_format = "json"
json_timestamp_units = "1ms"
"""


def test_a_worker_reads_the_traps_that_telegraf_receives(real_site, tmp_path):
    port, mibs = free_port(), tmp_path / "mibs"
    mibs.mkdir()
    (mibs / "TEST-MIB").write_text(MIB)
    (tmp_path / "telegraf.conf").write_text(TELEGRAF.format(port=port, mibs=mibs, site=real_site))
    command = [programs.telegraf(), "--config", "telegraf.conf"]
    with (
        running(command, tmp_path, lambda log: "Listening on" in log),
        socket.socket(type=socket.SOCK_DGRAM) as device,
    ):
        device.sendto(link_down_trap(), ("127.0.0.1", port))
        log = tmp_path / "program.log"
        wait_for(lambda: real_site.records(real_site.topic), log.read_text, 30)

    real_site.start(*SMALL, "--preset", "telegraf-trap", "--min-support", 1)
    real_site.settle()
    found = {(each["key"], *each["events"]) for each in real_site.live()}
    assert found == {("127.0.0.1", "linkDown")}
