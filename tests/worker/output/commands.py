"""Runs the commands that read the findings topic, and stands in for the worker that writes it."""

import subprocess
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

import orjson

from tests.kafka.process import FORESHOCK
from tests.worker.output.samples import rule


def announced(key, hours_ago=0, **fields):
    when = datetime.now(UTC) - timedelta(hours=hours_ago)
    return rule(key=key, announced_at=f"{when:%Y-%m-%dT%H:%M:%S}.000Z", **fields)


def publish(site, *findings, encode=orjson.dumps):
    site.create(site.names.findings, 2, cleanup_policy="compact")
    for finding in findings:
        site.send_raw([encode(finding)], site.names.findings, key=finding["id"])


@contextmanager
def running(site, name, *arguments, **options):
    """A command that runs until SIGTERM, on which it must end cleanly."""
    process = subprocess.Popen([*FORESHOCK, name, *site.flags, *arguments], text=True, **options)
    try:
        yield process
        process.terminate()
        assert process.wait(60) == 0
    finally:
        process.kill()
        process.communicate()
