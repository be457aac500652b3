"""Mines one shard in short slices, so that no key or partition keeps the others waiting."""

import logging
import time

from confluent_kafka import Message

from foreshock_worker.agents.mining.pace import COUNT_AFTER_S, REVIEW_AFTER_S, Allowance, Passes
from foreshock_worker.clock import now_ms
from foreshock_worker.monitoring import catalogue
from foreshock_worker.monitoring.metrics import Metrics
from foreshock_worker.state.shard import Shard

# A slice ends with the first step that takes it past its time. Counting mostly finishes within
# one, so that its findings make one commit. Reviews get short slices while events wait behind them.
SLICE_S = 0.05
SHORT_SLICE_S = 0.01
KEYS_PER_COUNT = 8
KEYS_PER_REVIEW = 1

log = logging.getLogger(__name__)


class Scheduler:
    def __init__(self, shard: Shard, allowance: Allowance, metrics: Metrics) -> None:
        self.shard = shard
        self.reviewed_s = 0.0
        self._metrics = metrics
        self._allowance = allowance
        self._counting = Passes(COUNT_AFTER_S)
        self._reviewing = Passes(REVIEW_AFTER_S)
        # When the batches were sent that wait for a pass of counting, and that are in this one.
        self._sent_ms: list[int] = []
        self._in_pass: list[int] = []

    def add(self, record: Message, room: int) -> None:
        events, sent_ms = self.shard.apply(record, now_ms(), room)
        if events:
            self._sent_ms.append(sent_ms)
            self._metrics.add(catalogue.EVENTS, events)

    def work(self, backlog: bool, idle: bool) -> bool:
        """Do a slice of what is due. True if anything was."""
        counted = self._count(backlog)
        reviewed = self._review(backlog, idle, SLICE_S if backlog or idle else SHORT_SLICE_S)
        for notice in self.shard.forest.notices():
            self._metrics.add(catalogue.LIMITS, 1, notice.kind)
            log.warning(f"{notice.kind}: %s", notice.text)
        return counted or reviewed

    def _count(self, backlog: bool) -> bool:
        forest, started_s = self.shard.forest, time.monotonic()
        if not self._counting.is_due(forest.uncounted, backlog, started_s):
            return False
        if not self._in_pass:
            self._in_pass, self._sent_ms = self._sent_ms, []
        until_s, done = started_s + SLICE_S, False
        stamp_ms = now_ms()
        while not done and time.monotonic() < until_s:
            self.shard.report(forest.count(stamp_ms, KEYS_PER_COUNT), stamp_ms)
            done = self._counting.did(KEYS_PER_COUNT) or not forest.uncounted
        self._metrics.observe(catalogue.UPDATE, time.monotonic() - started_s)
        if done:
            self._observe_delays()
        return True

    def _observe_delays(self) -> None:
        if not self.shard.forest.uncounted:
            self._in_pass, self._sent_ms = self._in_pass + self._sent_ms, []
        while self._in_pass:
            self._metrics.observe(catalogue.DELAY, (now_ms() - self._in_pass.pop()) / 1000)

    def _review(self, backlog: bool, idle: bool, slice_s: float) -> bool:
        forest, started_s = self.shard.forest, time.monotonic()
        has_turn = backlog or not self._allowance.used_this_round
        allowed = idle or (has_turn and self._allowance.is_left(started_s))
        if not (self._reviewing.is_due(forest.unreviewed, backlog, started_s) and allowed):
            return False
        until_s, done = started_s + slice_s, False
        stamp_ms = now_ms()
        while not done:
            self.shard.report(forest.review(stamp_ms, KEYS_PER_REVIEW, in_turn=backlog), stamp_ms)
            done = self._reviewing.did(KEYS_PER_REVIEW) or not forest.unreviewed
            done = done or time.monotonic() >= until_s
        self.reviewed_s = time.monotonic()
        took_s = self.reviewed_s - started_s
        self._allowance.spend(0 if idle else took_s)
        self._metrics.observe(catalogue.REVIEW, took_s)
        return True
