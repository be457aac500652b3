"""From an event in to a finding out, under steady traffic, against a relay that does no work."""

import re
import subprocess
import sys
import time

from confluent_kafka import OFFSET_BEGINNING

from benchmarks.speed import streams
from benchmarks.speed.measure import PROGRAMS, Row
from benchmarks.speed.worker import filled, message, settle, site
from foreshock.values import DAY_MS
from foreshock_worker.kafka import clients
from foreshock_worker.kafka.reading import Reader

SECONDS = 25
WARM_UP_S = 5
PROBE_EVERY_S = 0.02
PROBE = re.compile(rb"probe-(\d+)")


def probe(number):
    """A new key whose eight cascades make episodes and a rule at once."""
    for i in range(8):
        start_ms = streams.START_MS + 3_600_000 * i * (i + 3)
        yield message(f"probe-{number}", "cause", start_ms)
        yield message(f"probe-{number}", "effect", start_ms + 20_000)


def delays(place, output, stream, rate, each_probe=lambda: None):
    """Send the stream at a rate, with probes. Gives p99 to a first record and to a rule, in ms."""
    events = [(key, message(key, *rest)) for key, *rest in zip(*stream, strict=True)]
    producer, sent_s, seen_s = clients.producer(place.connection), [], ({}, {})
    starts = dict.fromkeys(range(place.cluster.partitions(output)), OFFSET_BEGINNING)
    with Reader(place.connection, output, starts) as reader:
        started, done = time.monotonic(), 0
        while (now := time.monotonic() - started) < SECONDS + 5:
            due = min(len(events), int(min(now, SECONDS) * rate))
            for key, value in events[done:due]:
                producer.produce(place.topic, value, key)
            done = due
            if len(sent_s) * PROBE_EVERY_S < now < SECONDS:
                for value in probe(len(sent_s)):
                    producer.produce(place.topic, value, f"probe-{len(sent_s)}")
                sent_s.append(time.monotonic())
                each_probe()
            # Pacing by sleep leaves the cores to the worker and the broker.
            time.sleep(0.003)
            producer.poll(0)
            for record in reader.poll(0):
                if b"probe-" in record.value() and (found := PROBE.search(record.value())):
                    seen_s[0].setdefault(int(found[1]), time.monotonic())
                    if b'"antecedent"' in record.value():
                        seen_s[1].setdefault(int(found[1]), time.monotonic())
    counted = range(int(WARM_UP_S / PROBE_EVERY_S), len(sent_s))
    return [p99([seen.get(n, float("inf")) - sent_s[n] for n in counted]) for seen in seen_s]


def p99(seconds):
    return 1000 * sorted(seconds)[len(seconds) * 99 // 100]


def full_load():
    """Events a second, by the wall clock, at which one worker clears a backlog."""
    with site() as place:
        filled(streams.telecom_like(1000, 1_000_000), place)
        started = time.monotonic()
        place.launch()
        settle(place)
        return 1_000_000 / (time.monotonic() - started)


def relayed(stream, rate):
    with site() as place:
        middle, output = f"{place.name}-middle", f"{place.name}-output"
        for topic in (middle, output):
            place.create(topic, 8)
        line = [sys.executable, PROGRAMS / "relay.py", place.brokers, place.topic, middle, output]
        with subprocess.Popen(line) as relay:
            try:
                return delays(place, output, stream, rate)[0]
            finally:
                relay.kill()


def under_load(_):
    most = full_load()
    for share, rate in (("a third", most / 3), ("a tenth", most / 10)):
        # Over two horizons of time, so that keys are forgetting: all at once, or each in its turn.
        stream = streams.telecom_like(1000, int(rate * SECONDS), days=75)
        yield from at_rate(f"{share} of full load", stream, rate)
        staggered = streams.staggered(stream, 30 * DAY_MS // 4)
        yield from at_rate(f"{share}, keys forgetting in turn", staggered, rate)


def at_rate(load, stream, rate):
    relay_ms = relayed(stream, rate)
    with site() as place:
        worker = place.start("--snapshot-every", "10s")
        finding_ms, rule_ms = delays(place, place.names.findings, stream, rate)
        assert worker.metric("snapshot_seconds_count") >= 8
    detail = f"{load}, {rate:,.0f} events a second: {finding_ms:.0f} ms against {relay_ms:.0f} ms"
    yield Row(
        "p99 to a finding, over a bare relay", detail, finding_ms - relay_ms, None, 100, " ms"
    )
    yield Row("p99 to a significant rule", load, rule_ms, None, 1000, " ms")


def beside_a_hot_key(_):
    rate, checks_s = 10_000, []
    stream = streams.even(rate * SECONDS, 20, per_span=12)
    with site() as place:
        worker = place.start("--partitions", "1")

        def check_health():
            started = time.monotonic()
            assert worker.get("/healthz")[0] == 200
            checks_s.append(time.monotonic() - started)

        hot = stream._replace(keys=["hot"] * stream.size)
        finding_ms, rule_ms = delays(place, place.names.findings, hot, rate, check_health)
    what = f"beside a dense key of {rate:,} events a second"
    yield Row(what, "p99 to another key's finding", finding_ms, unit=" ms")
    yield Row(what, "p99 to another key's rule", rule_ms, unit=" ms")
    yield Row(what, "slowest health check", 1000 * max(checks_s), None, 1000, " ms")
