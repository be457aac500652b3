"""Runs a program beside a test, and checks what a worker has made of its messages."""

import socket
import subprocess
from contextlib import contextmanager

from tests.kafka.agreement import assert_agrees, mine
from tests.kafka.waiting import wait_for

SMALL = ["--partitions", 2]


@contextmanager
def running(command, folder, is_up, env=None):
    """`is_up` is given the program's output so far."""
    log = folder / "program.log"
    with open(log, "w") as output:
        process = subprocess.Popen(command, cwd=folder, stdout=output, stderr=output, env=env)

    def has_started():
        assert process.poll() is None, log.read_text()[-4000:]
        return is_up(log.read_text())

    try:
        wait_for(has_started, lambda: f"{command[0]} to start:\n{log.read_text()[-4000:]}", 180)
        yield process
    finally:
        process.kill()
        process.wait()


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def assert_worker_finds(site, events, *flags):
    """A worker with these input settings must find what `mine` finds in the events."""
    site.start(*SMALL, *flags)
    site.settle()
    assert not [each.headers() for each in site.records(site.names.rejected)]
    assert_agrees(site, mine(events))
    assert site.live()
