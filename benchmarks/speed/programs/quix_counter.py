"""Quix Streams counting events per key, with its changelog on. Prints the sum of the counts."""

import sys
import tempfile
import uuid

from quixstreams import Application

brokers, topic, size = sys.argv[1:]
counts = {}


def count(event, state):
    counts[event["key"]] = total = state.get("count", 0) + 1
    state.set("count", total)


with tempfile.TemporaryDirectory() as folder:
    app = Application(
        brokers,
        consumer_group=uuid.uuid4().hex,
        auto_offset_reset="earliest",
        state_dir=folder,
        loglevel="WARNING",
    )
    app.dataframe(app.topic(topic)).update(count, stateful=True)
    app.run(count=int(size), collect=False)
print(sum(counts.values()))
