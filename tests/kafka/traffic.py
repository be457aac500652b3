"""Made-up alarms that keep giving new findings, and a thread that sends them."""

import random
from collections import deque
from itertools import count, islice

from foreshock.values import DAY_MS
from foreshock_worker.clock import now_ms
from tests.kafka.background import Background

NOISE = ["fan", "psu", "login", "temp"]


def alarms(seed=0, events_per_key=200):
    """Endless (key, type, time_ms): cascades among noise, a tenth late, and a few repeated.

    New keys keep appearing. Up to 500 events a key, the times stay within the last 20 days.
    """
    rng = random.Random(seed)
    start_ms = now_ms() - 20 * DAY_MS
    clocks = {}
    for step in count():
        newest = 3 + 2 * step // events_per_key
        key = f"sw{rng.randrange(max(0, newest - 20), newest)}/eth0"
        at = clocks[key] = clocks.get(key, start_ms) + rng.randrange(60_000, 3_600_000)
        if rng.random() < 0.1:
            at -= rng.randrange(6 * 3_600_000)
        if rng.random() < 0.4:
            yield key, "crc", at
            yield key, "flap", at + rng.randrange(4000, 6000)
            yield key, "down", at + rng.randrange(20_000, 30_000)
        else:
            yield from [(key, rng.choice(NOISE), at)] * rng.choice([1] * 19 + [2])


def with_live_keys(events, every=150, lag_ms=60_000):
    """Among the events, new keys that will be warned about. Take them at the pace they are sent.

    Each gets a past in which `effect` follows `cause`, then its cause now. Two in three get their
    effect when it is due.
    """
    due = deque()
    for number in count():
        yield from cascades(f"live{number}", times=12, lag_ms=lag_ms)
        yield from islice(events, every)
        yield f"live{number}", "cause", (at := now_ms())
        if number % 3:
            due.append((f"live{number}", "effect", at + lag_ms))
        while due and due[0][2] <= now_ms():
            yield due.popleft()


def some_alarms(number, seed=0):
    return list(islice(alarms(seed), number))


def cascades(key, times=8, start_ms=None, every_ms=3_600_000, lag_ms=5000):
    """`cause`, then `effect`, at uneven intervals."""
    start_ms = start_ms or now_ms() - 10 * DAY_MS
    starts = [start_ms + n * every_ms + (n * n * 7919) % (every_ms // 2) for n in range(times)]
    return [each for at in starts for each in ((key, "cause", at), (key, "effect", at + lag_ms))]


class Traffic(Background):
    """Sends alarms for as long as its `with` block runs. `sent` then lists them."""

    def __init__(self, site, per_second=500, events=None, every_s=0.05):
        self.sent = []
        self._site = site
        self._events = events or alarms()
        self._batch = round(per_second * every_s)
        self._every_s = every_s
        super().__init__(self._send)

    def _send(self):
        while not self._done.wait(self._every_s) and (
            batch := list(islice(self._events, self._batch))
        ):
            # First, so that a send that fails shows as a difference.
            self.sent += batch
            self._site.send(batch)
