"""How a partition's time is shared out. The forest is real, and the clock is made up."""

from itertools import count
from types import SimpleNamespace

import pytest
from confluent_kafka import Message

from foreshock.forest import Forest
from foreshock.records import Rule
from foreshock.settings import Settings
from foreshock_worker.agents.mining import scheduler as scheduler_module
from foreshock_worker.agents.mining.pace import Allowance
from foreshock_worker.agents.mining.scheduler import Scheduler
from foreshock_worker.formats.events import Events
from foreshock_worker.kafka import routed
from foreshock_worker.monitoring.metrics import Metrics
from foreshock_worker.state.shard import Shard
from tests.kafka.traffic import cascades


@pytest.fixture
def clock(monkeypatch):
    """Each look at it takes a millisecond."""
    ticks = count()
    made_up = SimpleNamespace(monotonic=lambda: next(ticks) / 1000)
    monkeypatch.setattr(scheduler_module, "time", made_up)
    return made_up.monotonic


@pytest.fixture
def scheduler(clock):
    return Scheduler(Shard(Forest(Settings())), Allowance(clock()), Metrics())


def feed(scheduler, events):
    [value] = routed.pack(Events(*map(list, zip(*events, strict=True))), 1, 1)
    scheduler.add(Message("routed", 0, scheduler.shard.offset, value=value), room=10**6)


def keys_with_rules(scheduler):
    return {each.key for each in scheduler.shard.outbox.findings if isinstance(each, Rule)}


def test_a_rule_comes_in_the_first_turn_when_the_worker_keeps_up(scheduler):
    feed(scheduler, cascades("sw1"))
    scheduler.work(backlog=False, idle=False)
    assert keys_with_rules(scheduler) == {"sw1"}


def test_a_rule_comes_within_a_minute_of_an_endless_backlog(scheduler, clock):
    feed(scheduler, cascades("sw1"))
    scheduler.work(backlog=True, idle=False)
    assert not scheduler.shard.outbox
    while not keys_with_rules(scheduler):
        now_s = clock()
        assert now_s < 60
        feed(scheduler, [("hot", "noise", int(now_s * 10**6))])
        scheduler.work(backlog=True, idle=False)


def test_a_turn_ends_long_before_the_work_does(scheduler):
    feed(scheduler, [event for number in range(500) for event in cascades(f"sw{number}")])
    turns = 0
    while scheduler.work(backlog=False, idle=True):
        turns += 1
    assert turns > 4
    assert len(keys_with_rules(scheduler)) == 500


def test_reviews_leave_most_of_a_turn_to_counting_while_that_is_behind(scheduler):
    feed(scheduler, [event for number in range(1000) for event in cascades(f"sw{number}")])
    scheduler.work(backlog=False, idle=False)
    assert scheduler.shard.forest.uncounted
    assert 0 < len(keys_with_rules(scheduler)) <= 1000 * scheduler_module.SHORT_SLICE_S
