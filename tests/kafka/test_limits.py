"""Input past a limit is rejected, and memory stays bounded whatever comes."""

import os
import signal
import time
from collections import Counter

import orjson
import pytest

from foreshock.history.alphabet import MAX_TYPES
from foreshock_worker.clock import now_ms
from foreshock_worker.formats import rejection
from foreshock_worker.kafka.topics import KEPT
from tests.kafka import fixtures
from tests.kafka.site import plain
from tests.kafka.traffic import cascades

pytestmark = pytest.mark.kafka

MIB = 2**20


def rejections(site):
    return [(dict(each.headers()), each.value()) for each in site.records(site.names.rejected)]


def test_input_past_each_limit_is_rejected_with_its_reason(real_site):
    at = now_ms()
    real_site.alter(real_site.topic, max_message_bytes=12 * MIB)
    large = plain("k", os.urandom(rejection.LARGEST_MESSAGE_BYTES // 2).hex(), at)
    deep = b"[" * 5000 + b"]" * 5000
    long = plain("k" * (rejection.LONGEST_NAME + 1), "t", at)
    real_site.send_raw([large, deep, long], partition=0)
    real_site.send((("many", f"t{n}", at - n * 10**5) for n in range(MAX_TYPES + 2)), partition=0)
    real_site.send(cascades("sw1"), partition=0)
    worker = real_site.start("--max-keys", 2)
    real_site.settle()
    real_site.send([("one too many", "t", at)])
    real_site.settle()

    found = rejections(real_site)
    assert Counter(headers["reason"].decode() for headers, _ in found) == {
        "too_large": 1,
        "too_deep": 1,
        "too_long": 1,
        "too_many_types": 2,
        "too_many_keys": 1,
    }
    assert [value for _, value in found[:3]] == [large, deep, long]
    assert worker.metric("rejected_total") == len(found)
    assert {finding["key"] for finding in real_site.live()} == {"sw1"}

    worker.kill()
    worker = real_site.start("--max-keys", 3)
    assert len(rejections(real_site)) == len(found)
    assert "sent 3 events" in real_site.command("retry").stdout
    real_site.settle()
    worker.wait_for(lambda: worker.metric("keys") == 3, "the third key")


def test_a_message_too_large_for_the_rejected_topic_is_cut_and_blocks_nothing(real_site):
    real_site.create(real_site.names.rejected)
    real_site.create(real_site.names.routed, 1, **KEPT)
    real_site.alter(real_site.topic, max_message_bytes=4 * MIB)
    noise = os.urandom(2 * MIB)
    real_site.send_raw([noise], partition=0)
    real_site.send(cascades("sw1"), partition=0)

    real_site.start()
    real_site.settle()

    [(headers, value)] = rejections(real_site)
    assert int(headers["truncated"]) == len(noise)
    assert len(value) > MIB / 2 and noise.startswith(value)
    assert real_site.live()


def test_a_slow_broker_slows_the_intake_and_does_not_fill_memory(real_site):
    at, total = now_ms(), 60_000
    event = {"key": "k", "type": "t", "padding": os.urandom(5000).hex()}
    real_site.send_raw(orjson.dumps(event | {"time": at - n * 10_000}) for n in range(total))
    broker = fixtures.shared_broker().process
    worker = real_site.launch("--partitions", 1)
    largest = 0

    def stutter():
        nonlocal largest
        broker.send_signal(signal.SIGSTOP)
        try:
            time.sleep(0.3)
            largest = max(largest, worker.memory_bytes())
        finally:
            broker.send_signal(signal.SIGCONT)
        return worker.metric("events_total") == total

    worker.wait_for(stutter, "600 MB to be read", every_s=0.3, timeout_s=180)
    assert 0 < largest < 400 * MIB


@pytest.mark.timeout(600)
def test_a_million_one_off_keys_leave_memory_flat_once_they_expire(real_site):
    # A key also stays for as long as its incident is open.
    worker = real_site.start("--partitions", 1, "--horizon", "1s", "--quiet", "1s")
    peaks = []
    for wave in range(10):
        at, names = now_ms(), range(wave * 100_000, (wave + 1) * 100_000)
        events = [{"key": f"k{n}", "type": "t", "time": at} for n in names]
        real_site.send_raw(orjson.dumps(events[n : n + 1000]) for n in range(0, len(events), 1000))
        worker.wait_for(lambda n=names.stop: worker.metric("events_total") == n, "the wave")
        real_site.settle()
        peaks.append(worker.peak_bytes())

    worker.wait_for(lambda: not worker.metric("keys"), "every key to be dropped")
    # Memory rises and falls with each wave, and a wave may come before the last has all gone.
    assert peaks[-1] < 1.75 * peaks[2]
