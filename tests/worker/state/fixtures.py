"""Writes one partition's records, as this release stores them, for later releases to open.

Run `python -m tests.worker.state.fixtures FOLDER` when a stored format gets a new version. Never
write a released version's folder again.
"""

import sys
from pathlib import Path
from zlib import crc32

import msgpack

from foreshock.settings import Settings, Watching
from foreshock.values import DAY_MS, HOUR_MS
from foreshock_worker.kafka.published import ENCODERS, OUTPUTS
from foreshock_worker.state.outbox import Receipt
from foreshock_worker.state.records import FORMAT, Mark, Partitioning, Seal
from foreshock_worker.state.shard import Shard
from foreshock_worker.state.snapshot import CONTENTS_VERSION, cut
from tests.kafka.traffic import cascades
from tests.worker.state.logs import batch, messages, tick

NOW_MS = 1_800_000_000_000
LAG_MS = 60_000
PARTITIONING = Partitioning(4, None)


def past(key):
    return cascades(key, 15, NOW_MS - 10 * DAY_MS, 12 * HOUR_MS, LAG_MS)


def topics():
    """A snapshot with a warning open on sw1. Then that hits, sw2 gets one, and a key is refused."""
    shard = Shard(Settings(), Watching())
    written = {name: [] for name in ("routed", "state", *OUTPUTS)}

    def commit(value, room):
        written["routed"].append(value)
        shard.apply(*messages([value], shard.offset), NOW_MS, room)
        shard.report(shard.forest.count(NOW_MS) + shard.forest.review(NOW_MS), NOW_MS)
        outbox = shard.take_outbox()
        for output in OUTPUTS:
            written[output] += map(ENCODERS["json"], getattr(outbox, output))
        shard.committed(Receipt(ends={output: len(written[output]) for output in OUTPUTS}))
        written["state"].append(FORMAT.pack(Mark(outbox.routed_offset, outbox.admitted)))

    commit(batch([*past("sw1"), ("sw1", "cause", NOW_MS)], NOW_MS), room=1)
    shard.checkpoint(NOW_MS, DAY_MS)
    chunks = list(cut(shard.dump()))
    checksum = crc32(b"".join(chunk.data for chunk in chunks))
    offsets = shard.offset, shard.published_offsets
    seal = Seal(checksum, *offsets, shard.fingerprint, CONTENTS_VERSION)
    written["state"] += map(FORMAT.pack, [PARTITIONING, *chunks, seal])

    later_ms = NOW_MS + LAG_MS
    events = [*past("sw2"), ("sw1", "effect", later_ms), ("sw2", "cause", later_ms)]
    commit(batch([*events, ("refused", "cause", later_ms)], later_ms), room=1)
    commit(tick(later_ms), room=0)
    return written


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir()
    for name, values in topics().items():
        (folder / f"{name}.msgpack").write_bytes(msgpack.packb(values))
