"""rsyslog relays devices' lines to Kafka, in each of its usual templates."""

import os
import socket
from datetime import UTC, datetime

import pytest

from foreshock_worker.clock import now_ms
from tests.kafka.waiting import free_port, wait_for
from tests.senders import programs
from tests.senders.running import assert_worker_finds, listens, running

pytestmark = pytest.mark.kafka

TEMPLATES = ["SyslogProtocol23Format", "TraditionalForwardFormat", "ForwardFormat", "FileFormat"]
# A line as a device sends it, and its type.
LINES = {
    "kernel: eth{n}: {n} CRC errors": "kernel/<*> CRC errors",
    "bgpd[{n}]: neighbor 10.0.0.{n} state=down": "bgpd/neighbor <*> state=down",
    "{n}: %LINK-3-UPDOWN: Interface Gi0/{n} is down": "%LINK-3-UPDOWN: Interface <*> is down",
}


def config(port, site):
    lines = ['module(load="imtcp")', 'module(load="omkafka")']
    lines.append(f'input(type="imtcp" address="127.0.0.1" port="{port}")')
    lines += [
        f'if $hostname == "sw{number}" then action(type="omkafka" broker="{site.brokers}" '
        f'topic="{site.topic}" template="RSYSLOG_{template}")'
        for number, template in enumerate(TEMPLATES)
    ]
    return "\n".join(lines)


def test_a_worker_reads_what_rsyslog_relays(real_site, tmp_path):
    root, port = programs.rsyslog(), free_port()
    [modules] = root.glob("usr/lib/*/rsyslog")
    (tmp_path / "rsyslog.conf").write_text(config(port, real_site))
    command = [root / "usr/sbin/rsyslogd", "-n", "-f", tmp_path / "rsyslog.conf", "-i", "NONE"]
    libraries = ":".join(map(str, [modules.parent, *root.glob("lib/*-linux-*")]))
    env = os.environ | {"LD_LIBRARY_PATH": libraries, "TZ": "UTC"}
    start_s, lines, events = now_ms() // 1000 - 20 * 3600, [], []
    for host in (f"sw{number}" for number in range(len(TEMPLATES))):
        for n in range(1, 9):
            for step, (text, name) in enumerate(LINES.items()):
                at = datetime.fromtimestamp(start_s + n * n * 1000 + 20 * step, UTC)
                lines.append(f"<28>{at:%b} {at.day:2} {at:%H:%M:%S} {host} {text.format(n=n)}\n")
                events.append((host, name, int(at.timestamp()) * 1000))

    with running([*command, "-M", modules], tmp_path, lambda _: listens(port), env):
        with socket.create_connection(("127.0.0.1", port)) as device:
            device.sendall("".join(lines).encode())
        wait_for(lambda: len(real_site.records(real_site.topic)) == len(lines), "every line")

    assert_worker_finds(real_site, events, "--input-format", "syslog", "--templates")
