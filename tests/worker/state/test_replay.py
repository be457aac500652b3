"""A replay of the routed log does what was done the first time."""

from foreshock.settings import Settings, Watching
from foreshock_worker.state.records import FORMAT, Mark
from foreshock_worker.state.restore import replay
from foreshock_worker.state.shard import Shard
from foreshock_worker.state.snapshot import StoredState
from tests.worker.state.logs import batch, messages


def test_a_replay_refuses_the_keys_that_were_refused_and_no_others():
    keys = [["a", "b", "flood1", "a"], ["flood2", "b"], ["c"], ["d", "flood3"]]
    log = messages(batch([(key, "t", 1000 * n) for key in each]) for n, each in enumerate(keys))
    first, marks = Shard(Settings(), Watching()), []
    for record, room in zip(log, [2, 0, 5, 1], strict=True):
        first.apply(record, now_ms=0, room=room)
        outbox = first.take_outbox()
        marks.append(FORMAT.pack(Mark(outbox.routed_offset, outbox.admitted)))

    second, stored = Shard(Settings(), Watching()), StoredState.read(marks)
    replay(second, stored, log, stored.mark)

    assert sorted(second.forest.events()) == sorted(first.forest.events())
    assert sorted(key for key, *_ in second.forest.events()) == ["a", "b", "c", "d"]
