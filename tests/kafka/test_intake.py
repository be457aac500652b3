"""The intake alone, stepped by hand: input that it must wait for, pass over, or fetch afresh."""

import logging
from contextlib import ExitStack, closing
from threading import Event

import pytest
from confluent_kafka import KafkaException, TopicPartition

from foreshock_worker import cli
from foreshock_worker.agents.intake import stage
from foreshock_worker.agents.intake.stage import Intake
from foreshock_worker.formats.rejection import Unavailable
from foreshock_worker.formats.sources import topic_decoder
from foreshock_worker.kafka import routed, stalls
from foreshock_worker.kafka.writing import Writer
from foreshock_worker.monitoring.metrics import Metrics
from foreshock_worker.state.partitioning import prepare
from tests.kafka.site import plain
from tests.kafka.traffic import cascades
from tests.kafka.waiting import wait_for

pytestmark = pytest.mark.kafka


class NeedsRegistry:
    """A decoder whose registry can be down."""

    def __init__(self, topic):
        self.down = False
        self._decoder = topic_decoder(topic, cli.configure(["run"], {}))

    def decode_batch(self, *arguments):
        if self.down:
            raise Unavailable("the registry does not answer")
        return self._decoder.decode_batch(*arguments)


class Intakes:
    def __init__(self, site, stack):
        self.running = []
        self.decoders = {topic: NeedsRegistry(topic) for topic in site.inputs}
        self._site, self._stack = site, stack
        self._partitioning = prepare(site.cluster, 1, None)

    def start(self):
        parts = (self._site.cluster, self._partitioning, None, self.decoders, Metrics())
        self.running.append(self._stack.enter_context(closing(Intake(*parts, Event(), Event()))))
        return self.running[-1]

    def step_until(self, condition, what):
        def stepped():
            for intake in self.running:
                intake.step()
            return condition()

        wait_for(stepped, what, every_s=0)

    def catch_up(self):
        self.step_until(lambda: not unread(self._site), "all the input to be committed")


@pytest.fixture
def intakes(real_site):
    real_site.inputs.append(f"{real_site.name}-other")
    real_site.create(real_site.inputs[1])
    with ExitStack() as stack:
        yield Intakes(real_site, stack)


def unread(site):
    ends = site.cluster.ends(site.cluster.every_partition(site.inputs))
    return sum(site.cluster.unread("intake", ends).values())


def routed_events(site):
    batches = [routed.unpack(record.value()).events for record in site.records(site.names.routed)]
    columns = ((each.keys, each.types, each.times_ms) for each in batches)
    return sorted(event for each in columns for event in zip(*each, strict=True))


def lag_of(intake):
    return sum(lag for *_, lag in intake.readings())


def test_it_waits_for_a_registry_through_rebalances_and_sends_each_event_once(
    real_site, intakes, caplog
):
    first, events = intakes.start(), cascades("sw1", times=30)
    intakes.step_until(lambda: first.ready, "the intake to join")
    intakes.decoders[real_site.topic].down = True
    real_site.send_raw([b"unreadable"], real_site.inputs[1])
    real_site.send(events[:30])
    intakes.step_until(lambda: not first.ready, "the intake to wait")
    real_site.send(events[30:])
    intakes.step_until(lambda: lag_of(first) >= len(events), "the lag to show")

    second = intakes.start()
    intakes.step_until(lambda: lag_of(second) and not second.ready, "the second to wait too")
    intakes.running.pop().close()
    assert unread(real_site) >= len(events) and not routed_events(real_site)
    intakes.decoders[real_site.topic].down = False
    intakes.catch_up()

    assert first.ready and routed_events(real_site) == sorted(events)
    assert {each.value() for each in real_site.records(real_site.names.rejected)} == {b"unreadable"}
    assert "the intake waits, and loses nothing: the registry does not answer" in caplog.text


def test_a_batch_that_will_not_expand_is_reported_and_passed_over(real_site, intakes, caplog):
    def send_huge_batch():
        one_batch = {"batch.size": 2**30, "message.max.bytes": 10**9, "linger.ms": 60_000}
        own = one_batch | {"queue.buffering.max.kbytes": 2**20, "compression.type": "zstd"}
        with Writer(real_site.connection, own) as writer:
            # So that all the rest is queued at once.
            writer.send(real_site.topic, value=None, partition=0)
            writer.drain()
            for _ in range(150):
                writer.send(real_site.topic, value=plain("k", "x" * 900_000, 0), partition=0)
            writer.drain()

    before, between = cascades("before"), cascades("between")
    real_site.send(before, partition=0)
    send_huge_batch()
    real_site.send(between, partition=0)
    send_huge_batch()

    intake = intakes.start()
    intakes.catch_up()

    reports = [each.getMessage() for each in caplog.records if each.levelno == logging.ERROR]
    assert [report.partition(" are ")[0] for report in reports] == [
        f"INPUT WAS SKIPPED: offsets {offsets} of {real_site.topic} [0]"
        for offsets in ("17 to 166", "184 to 333")
    ]
    assert intake.ready and routed_events(real_site) == sorted(before + between)


def test_messages_that_hold_many_events_are_routed_a_piece_at_a_time(
    real_site, intakes, monkeypatch
):
    monkeypatch.setattr(stage, "PIECE_BYTES", 10_000)
    monkeypatch.setattr(stage, "BATCH", 100)
    arrays = [cascades(f"sw{number}", times=25) for number in range(40)]
    values = (b"[%s]" % b",".join(plain(*event) for event in array) for array in arrays)
    real_site.send_raw(values, partition=0)

    intakes.start()
    intakes.catch_up()

    assert routed_events(real_site) == sorted(event for array in arrays for event in array)
    records = real_site.records(real_site.names.routed)
    assert max(len(routed.unpack(record.value()).events) for record in records) <= 300


def test_one_partition_that_stalls_ends_the_stage_while_others_flow(
    real_site, intakes, monkeypatch
):
    monkeypatch.setattr(stalls, "LOOK_EVERY_S", 0.2)
    monkeypatch.setattr(stalls, "STALLED_AFTER_S", 2.0)
    intake = intakes.start()
    intakes.step_until(lambda: intake.ready, "the intake to join")
    intake._inputs._consumer.pause([TopicPartition(real_site.topic, 1)])
    real_site.send(cascades("stuck"), partition=1)

    with pytest.raises(KafkaException, match=r"events \[1\] has stalled"):
        intakes.step_until(lambda: real_site.send(cascades("flowing"), partition=0), "a stall")
