"""The demo's pacing, against a worker that is as slow as a test wants."""

from collections import Counter
from types import SimpleNamespace

import pytest

from foreshock_worker.demo import playback
from foreshock_worker.errors import Failure
from foreshock_worker.formats.events import Events

PARTITION_BYTES = 5 * 2**20


class SlowWorker:
    """Also the writer. It takes in a few messages each time that it is looked at."""

    def __init__(self, appetite):
        self.appetite = appetite
        self.unread = []
        self.taken = self.most_unread_bytes = 0

    def send(self, topic, key, value):
        self.unread.append(len(key) + len(value))

    def drain(self):
        self.most_unread_bytes = max(self.most_unread_bytes, sum(self.unread))

    def totals(self):
        self.taken += len(self.unread[: self.appetite])
        del self.unread[: self.appetite]
        return Counter(foreshock_ready=1, foreshock_events_total=self.taken)

    def check(self):
        pass

    def complaints(self):
        return ["no room"]


def play(worker, count, monkeypatch):
    for pause in ("BEAT_S", "LOOK_EVERY_S"):
        monkeypatch.setattr(playback, pause, 0)
    events = Events(["k"] * count, ["t" * 100_000] * count, list(range(count)))
    playback.Playback(worker, worker, [], print, SimpleNamespace(requested=False)).backfill(events)


def test_no_more_is_sent_ahead_than_one_partition_keeps(monkeypatch):
    worker = SlowWorker(appetite=1)
    play(worker, 1500, monkeypatch)
    assert worker.taken == 1500
    assert worker.most_unread_bytes < PARTITION_BYTES / 2


def test_a_worker_that_takes_nothing_ends_the_demo_with_its_warning(monkeypatch):
    monkeypatch.setattr(playback, "STUCK_S", 0)
    with pytest.raises(Failure, match="no room"):
        play(SlowWorker(appetite=0), 1, monkeypatch)
