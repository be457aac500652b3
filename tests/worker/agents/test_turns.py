"""How the mining thread's time is shared out. The forests are real, and the clock is made up."""

from itertools import count
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from foreshock.settings import Settings, Watching
from foreshock_worker.agents.mining import rounds as rounds_module
from foreshock_worker.agents.mining import scheduler as scheduler_module
from foreshock_worker.agents.mining.rounds import MOST_COMMITTING, SLICE_S, Rounds
from foreshock_worker.agents.mining.scheduler import Scheduler
from foreshock_worker.monitoring.metrics import Metrics
from foreshock_worker.state.shard import Shard
from tests.kafka.traffic import cascades
from tests.worker.state.logs import batch, messages


@pytest.fixture
def clock(monkeypatch):
    """Each look at it takes a millisecond."""
    ticks = count()
    made_up = SimpleNamespace(monotonic=lambda: next(ticks) / 1000)
    for module in (rounds_module, scheduler_module):
        monkeypatch.setattr(module, "time", made_up)
    return made_up.monotonic


@pytest.fixture
def rounds(clock):
    """Two partitions that never commit."""
    rounds = Rounds(max_keys=None, max_memory=2**50, topology=lambda: None)
    for number in range(2):
        shard = Shard(Settings(), Watching())
        scheduler = Scheduler(shard, Metrics())
        rounds.partitions[number] = Mock(
            shard=shard, scheduler=scheduler, lent=False, outbox_full=False, urgent=False
        )
        rounds.partitions[number].configure_mock(committing=0, collected_s=0)
        rounds.partitions[number].add.return_value = False
    return rounds


def feed(rounds, events, partition=0):
    scheduler = rounds.partitions[partition].scheduler
    scheduler.add(*messages([batch(events)], scheduler.shard.offset), room=10**6)


def fleet(keys):
    return [event for number in range(keys) for event in cascades(f"sw{number}")]


def keys_with_rules(rounds, partition=0):
    findings = rounds.partitions[partition].shard.outbox.findings
    return {each.key for each in findings if hasattr(each, "antecedent")}


def test_a_rule_comes_in_the_first_round_when_the_worker_keeps_up(rounds):
    feed(rounds, cascades("sw1"))
    rounds.run(backlog=False, idle=False)
    assert keys_with_rules(rounds) == {"sw1"}


def test_a_rule_comes_within_a_minute_of_an_endless_backlog(rounds, clock):
    feed(rounds, cascades("sw1"))
    rounds.run(backlog=True, idle=False)
    assert not rounds.partitions[0].shard.outbox
    while not keys_with_rules(rounds):
        now_s = clock()
        assert now_s < 60
        feed(rounds, [("hot", "noise", int(now_s * 10**6))])
        rounds.run(backlog=True, idle=False)


def test_a_round_ends_long_before_the_work_does(rounds):
    feed(rounds, fleet(200))
    done = 0
    while rounds.run(backlog=False, idle=True) == 0:
        done += 1
    assert done > 4
    assert len(keys_with_rules(rounds)) == 200


def test_reviews_leave_time_to_counting_while_that_is_behind(rounds):
    feed(rounds, fleet(200))
    rounds.run(backlog=False, idle=False)
    assert rounds.partitions[0].shard.forest.uncounted
    assert 0 < len(keys_with_rules(rounds)) <= 1000 * SLICE_S


def test_a_busy_partition_keeps_no_other_waiting(rounds):
    feed(rounds, fleet(200))
    feed(rounds, cascades("quiet"), partition=1)
    for _ in range(2):
        rounds.run(backlog=False, idle=False)
    assert keys_with_rules(rounds, 1) == {"quiet"}
    assert rounds.partitions[0].shard.forest.uncounted


def test_a_worker_that_is_never_idle_still_reviews_every_key_within_a_minute(rounds, clock):
    feed(rounds, fleet(200))
    while len(keys_with_rules(rounds)) < 200:
        assert clock() < 60
        rounds.run(backlog=False, idle=False)


def test_no_commit_starts_beside_a_very_large_one(rounds):
    large, other = rounds.partitions.values()
    large.committing = MOST_COMMITTING
    rounds.run(backlog=False, idle=False)
    other.commit.assert_not_called()
    large.committing = 0
    rounds.run(backlog=False, idle=False)
    other.commit.assert_called_once()
