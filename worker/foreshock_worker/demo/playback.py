"""Plays events through an embedded broker and the real worker, and watches what comes out.

The embedded broker silently drops all but the last 5 MiB of a partition. So a batch is small, and
the next is sent only when the worker has taken it in and its findings have been read.
"""

import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass, field

from foreshock.records import Finding
from foreshock.settings import Settings
from foreshock_worker.demo.child import POOL_FIELD, Child, running_worker
from foreshock_worker.errors import Failure
from foreshock_worker.formats.events import Events
from foreshock_worker.formats.plain import plain_messages
from foreshock_worker.formats.settings import DEFAULT_TOPIC
from foreshock_worker.kafka import published, topics
from foreshock_worker.kafka.cluster import Cluster
from foreshock_worker.kafka.embedded import embedded_broker
from foreshock_worker.kafka.failures import failing
from foreshock_worker.kafka.reading import Reader
from foreshock_worker.kafka.settings import Connection
from foreshock_worker.kafka.writing import Writer
from foreshock_worker.monitoring import catalogue
from foreshock_worker.progress import Progress, say
from foreshock_worker.stopping import Stop

Message = tuple[bytes, bytes]
Totals = Counter[str]

BATCH_BYTES = 2**20
# Slow enough to watch: the stream is cut into at least this many batches, a beat apart.
BATCHES = 24
BEAT_S = 0.25
LOOK_EVERY_S = 0.05
STUCK_S = 120.0
WAITING = (catalogue.WAITING_RECORDS, catalogue.WAITING_KEYS)


@dataclass
class Outcome:
    live: dict[str, Finding] = field(default_factory=dict)
    rejected: int = 0
    warnings: list[str] = field(default_factory=list)


def play(events: Events, settings: Settings, on_rule: Callable[[Finding], None]) -> Outcome:
    """`on_rule` gets each change to a rule as the worker publishes it."""
    stop = Stop()
    with ExitStack() as stack, failing("run the demo"):
        connection = Connection(brokers=stack.enter_context(embedded_broker()))
        cluster = Cluster(connection)
        for topic in (DEFAULT_TOPIC, topics.Names(connection.name).findings):
            topics.ensure(cluster, topic, 1, {})
        writer = stack.enter_context(closing(Writer(connection)))
        reader = stack.enter_context(published.findings_reader(cluster))
        worker = stack.enter_context(running_worker(connection.brokers, settings))
        return Playback(writer, worker, reader, on_rule, stop).run(events)


@dataclass
class Playback:
    writer: Writer
    worker: Child
    reader: Reader
    on_rule: Callable[[Finding], None]
    stop: Stop
    outcome: Outcome = field(default_factory=Outcome)
    sent: int = 0
    received: int = 0

    def run(self, events: Events) -> Outcome:
        messages = list(plain_messages(events, POOL_FIELD))
        in_time_order = sorted(range(len(events)), key=events.times_ms.__getitem__)
        self._watch_until(self._has_settled)
        say("The worker is ready. Rules appear as it learns them.")
        with Progress("Playing", "events", len(events)) as shown:
            for batch in _batches((messages[i] for i in in_time_order), len(events) / BATCHES):
                next_beat_s = time.monotonic() + BEAT_S
                self._send(batch)
                self._watch_until(self._has_taken_all, next_beat_s)
                shown.advance(len(batch))
            totals = self._watch_until(self._has_settled)
        self.outcome.rejected = totals[catalogue.REJECTED.name]
        self.outcome.warnings = self.worker.warnings()
        return self.outcome

    def _send(self, batch: list[Message]) -> None:
        for key, value in batch:
            self.writer.send(DEFAULT_TOPIC, key=key, value=value)
        self.writer.drain()
        self.sent += len(batch)

    def _has_taken_all(self, totals: Totals) -> bool:
        ends = (catalogue.EVENTS, catalogue.REJECTED, catalogue.SKIPPED)
        taken = sum(totals[metric.name] for metric in ends)
        return taken >= self.sent and self.received >= totals[catalogue.FINDINGS.name]

    def _has_settled(self, totals: Totals) -> bool:
        is_idle = totals[catalogue.READY.name] > 0 and not any(totals[m.name] for m in WAITING)
        return is_idle and self._has_taken_all(totals)

    def _watch_until(self, condition: Callable[[Totals], bool], earliest_s: float = 0) -> Totals:
        """One page of metrics is not one instant of the worker, so two in a row must agree."""
        held, last_change_s, before = False, time.monotonic(), None
        while True:
            self._read_findings()
            if self.stop.requested:
                raise KeyboardInterrupt
            totals = self.worker.totals()
            was_held, held = held, condition(totals)
            if held and was_held and time.monotonic() >= earliest_s:
                return totals
            state = [totals[each.name] for each in (catalogue.EVENTS, *WAITING)]
            if (state, self.received) != before:
                before, last_change_s = (state, self.received), time.monotonic()
            elif time.monotonic() > last_change_s + STUCK_S:
                said = "; ".join(self.worker.warnings()[-3:]) or "it logged no warning"
                raise Failure(f"the worker has done nothing for {STUCK_S:.0f} s: {said}")

    def _read_findings(self) -> None:
        until_s = time.monotonic() + LOOK_EVERY_S
        while time.monotonic() < until_s:
            for finding in filter(None, map(published.finding_of, self.reader.poll(LOOK_EVERY_S))):
                self.received += 1
                self.outcome.live[finding["id"]] = finding
                if finding["change"] == "retired":
                    del self.outcome.live[finding["id"]]
                if finding["kind"] == "rule":
                    self.on_rule(finding)


def _batches(messages: Iterable[Message], most: float) -> Iterator[list[Message]]:
    batch: list[Message] = []
    size = 0
    for key, value in messages:
        batch.append((key, value))
        size += len(key) + len(value)
        if len(batch) >= most or size >= BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
