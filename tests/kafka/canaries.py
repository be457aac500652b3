"""Measures stalls from end to end: how long a new key's events take to become a finding."""

import time

from foreshock_worker.kafka.published import Feed
from foreshock_worker.kafka.writing import Writer
from tests.kafka.background import Background
from tests.kafka.site import plain
from tests.kafka.traffic import cascades
from tests.kafka.waiting import wait_for


class Canaries(Background):
    """Sends a new key now and then, for as long as its `with` block runs. `sent` lists the events.

    The keys take the input's partitions in turn, and their names spread them over the workers'.
    """

    def __init__(self, site, every_s=0.5):
        self.sent = []
        self._site = site
        self._every_s = every_s
        self._sent_s, self._seen_s = {}, {}
        super().__init__(self._run)

    def wait(self, more=12, timeout_s=120):
        """Until every key so far, and some more, have come through."""
        count = len(self._sent_s) + more

        def came():
            assert self.running
            return all(f"canary{number}" in self._seen_s for number in range(count))

        wait_for(came, lambda: f"the canaries:\n{self._site.logs()}", timeout_s, every_s=0.2)

    def longest_s(self, since_s=0.0):
        """The longest that any key sent since then took to come through."""
        sent_s, seen_s = self._sent_s.copy(), self._seen_s.copy()
        keys = [key for key in sent_s.keys() & seen_s.keys() if sent_s[key] >= since_s]
        return max(seen_s[key] - sent_s[key] for key in keys)

    def _run(self):
        partitions = self._site.cluster.partitions(self._site.topic)
        with Writer(self._site.connection) as writer, Feed(self._site.cluster, "findings") as feed:
            due_s = time.monotonic()
            while not self._done.is_set():
                if time.monotonic() >= due_s:
                    due_s += self._every_s
                    self._send(writer, len(self._sent_s) % partitions)
                for _, finding in feed.poll(0.1):
                    if finding:
                        self._seen_s.setdefault(finding["key"], time.monotonic())
            writer.drain()

    def _send(self, writer, partition):
        """It does not wait for the broker, so a stall cannot put later keys off."""
        key = f"canary{len(self._sent_s)}"
        self._sent_s[key] = time.monotonic()
        for event in cascades(key):
            self.sent.append(event)
            writer.send(self._site.topic, value=plain(*event), partition=partition)
