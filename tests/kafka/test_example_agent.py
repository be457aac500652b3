"""`examples/agent.py` acts on the warnings that are open and committed, and on no others."""

import os
import re
import subprocess
import sys
from datetime import UTC, datetime, timedelta

import orjson
import pytest
from confluent_kafka import Producer

from tests.data import ROOT
from tests.kafka.waiting import wait_for

pytestmark = pytest.mark.kafka

AGENT = [sys.executable, ROOT / "examples" / "agent.py", "worker", "--without-web"]


def environment(site):
    return os.environ | {"FORESHOCK_BROKERS": site.brokers, "FORESHOCK_NAME": site.name}


def warning(key, state="open", expect="trip", hours_left=1):
    until = datetime.now(UTC) + timedelta(hours=hours_left)
    fields = {"key": key, "state": state, "expect": expect, "text": "Why."}
    return orjson.dumps(fields | {"until": f"{until:%Y-%m-%dT%H:%M:%S}.000Z"})


def transact(producer, topic, values, end):
    producer.begin_transaction()
    for value in values:
        producer.produce(topic, value, key="an-id")
    producer.flush()
    end()


def test_it_passes_over_what_is_aborted_closed_past_or_of_another_type(real_site, tmp_path):
    topic, printed = real_site.names.warnings, tmp_path / "printed"
    real_site.create(topic)
    producer = Producer({"bootstrap.servers": real_site.brokers, "transactional.id": topic})
    producer.init_transactions(60)
    transact(producer, topic, [warning("aborted")], producer.abort_transaction)
    others = [warning("a", state="hit"), warning("b", hours_left=-1), warning("c", expect="leak")]
    transact(producer, topic, [*others, warning("pump-1")], producer.commit_transaction)
    with (
        printed.open("w") as output,
        subprocess.Popen(AGENT, env=environment(real_site), cwd=tmp_path, stderr=output) as agent,
    ):
        try:
            wait_for(lambda: "pump-1" in printed.read_text(), "the agent to act")
            agent.terminate()
            assert agent.wait(60) == 0
        finally:
            agent.kill()
    assert re.findall("Start the standby for (.*): Why", printed.read_text()) == ["pump-1"]


def test_it_leaves_the_topic_for_the_worker_to_make(real_site, tmp_path):
    done = subprocess.run(AGENT, env=environment(real_site), cwd=tmp_path, capture_output=True)
    assert done.returncode == 1
    assert b"Start `foreshock run` first" in done.stderr
    assert real_site.names.warnings not in real_site.cluster.admin.list_topics().topics
