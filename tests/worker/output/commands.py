"""Runs the commands that read the worker's topics, and stands in for the worker."""

import subprocess
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

import orjson

from tests.kafka.process import FORESHOCK
from tests.worker.output.samples import rule


def announced(key, hours_ago=0, **fields):
    when = datetime.now(UTC) - timedelta(hours=hours_ago)
    return rule(key=key, announced_at=f"{when:%Y-%m-%dT%H:%M:%S}.000Z", **fields)


def publish(site, *records, encode=orjson.dumps):
    others = {"warning": site.names.warnings, "incident": site.names.incidents}
    topics = [others.get(record["kind"], site.names.findings) for record in records]
    for topic in set(topics):
        site.create(topic, 2, cleanup_policy="compact")
    for record, topic in zip(records, topics, strict=True):
        site.send_raw([encode(record)], topic, key=record["id"], headers={"kind": record["kind"]})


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
