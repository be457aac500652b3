"""Adds a shard's records, and counts and reviews its keys in short slices."""

import logging
import time

from confluent_kafka import Message

from foreshock.watch import Score
from foreshock_worker.agents.mining.pace import COUNT_AFTER_S, COUNT_EVERY_S, REVIEW_AFTER_S, Passes
from foreshock_worker.clock import now_ms
from foreshock_worker.monitoring import catalogue
from foreshock_worker.monitoring.metrics import Metrics
from foreshock_worker.state.shard import Shard

KEYS_PER_COUNT = 8

log = logging.getLogger(__name__)


class Scheduler:
    def __init__(self, shard: Shard, metrics: Metrics) -> None:
        self.shard = shard
        # When it last had a slice of each.
        self.counted_s = self.reviewed_s = 0.0
        self._metrics = metrics
        self._counting = Passes(COUNT_AFTER_S, COUNT_EVERY_S)
        self._reviewing = Passes(REVIEW_AFTER_S)
        # When the batches were sent that wait for a pass of counting, and that are in this one.
        self._sent_ms: list[int] = []
        self._in_pass: list[int] = []

    def add(self, record: Message, room: int) -> Score:
        events, sent_ms = self.shard.apply(record, now_ms(), room)
        score = self.shard.watch.take_score()
        if events:
            self._sent_ms.append(sent_ms)
            self._metrics.add(catalogue.EVENTS, events)
        if score.onsets:
            self._metrics.add(catalogue.ONSETS, score.onsets)
            self._metrics.add(catalogue.UNWARNED, score.unwarned)
            self._metrics.add(catalogue.INCIDENTS, score.incidents)
        self._tell_notices()
        return score

    def count(self, backlog: bool, until_s: float) -> bool:
        """Count keys until that time, if a pass is due. True if it did, and more wait."""
        forest, started_s = self.shard.forest, time.monotonic()
        if not self._counting.is_due(forest.uncounted, backlog, started_s) or started_s >= until_s:
            return False
        if not self._in_pass:
            self._in_pass, self._sent_ms = self._sent_ms, []
        stamp_ms, done, self.counted_s = now_ms(), False, started_s
        while not done and self.counted_s < until_s:
            self.shard.report(forest.count(stamp_ms, KEYS_PER_COUNT), stamp_ms)
            done = self._counting.did(KEYS_PER_COUNT) or not forest.uncounted
            self.counted_s = time.monotonic()
        self._metrics.observe(catalogue.UPDATE, self.counted_s - started_s)
        if done:
            self._observe_delays()
        self._tell_notices()
        return forest.uncounted > 0

    def review_in_turn(self, until_s: float) -> bool:
        """Review the longest waiting, if a pass is due. True if it did, and more wait."""
        due = self._reviewing.is_due(self.shard.forest.unreviewed, True, time.monotonic())
        return due and self._review(until_s, in_turn=True)

    def review_promptly(self, until_s: float) -> bool:
        """Review those whose counts have moved most. True if it did, and more wait."""
        return self.shard.forest.unreviewed > 0 and self._review(until_s, in_turn=False)

    def _review(self, until_s: float, in_turn: bool) -> bool:
        forest, started_s = self.shard.forest, time.monotonic()
        if started_s >= until_s:
            return False
        stamp_ms, done, self.reviewed_s = now_ms(), False, started_s
        while not done and self.reviewed_s < until_s:
            self.shard.report(forest.review(stamp_ms, 1, in_turn), stamp_ms)
            done = (in_turn and self._reviewing.did(1)) or not forest.unreviewed
            self.reviewed_s = time.monotonic()
        self._metrics.observe(catalogue.REVIEW, self.reviewed_s - started_s)
        self._tell_notices()
        return forest.unreviewed > 0

    def _observe_delays(self) -> None:
        if not self.shard.forest.uncounted:
            self._in_pass, self._sent_ms = self._in_pass + self._sent_ms, []
        while self._in_pass:
            self._metrics.observe(catalogue.DELAY, (now_ms() - self._in_pass.pop()) / 1000)

    def _tell_notices(self) -> None:
        for notice in self.shard.forest.notices():
            self._metrics.add(catalogue.LIMITS, 1, notice.kind)
            log.warning(f"{notice.kind}: %s", notice.text)
