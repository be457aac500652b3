import asyncio
from threading import Event
from types import SimpleNamespace
from unittest.mock import Mock

import pytest
from confluent_kafka import KafkaError, KafkaException

from foreshock_worker.agents import runner as runner_module
from foreshock_worker.agents.runner import Runner
from foreshock_worker.monitoring.metrics import Metrics


@pytest.mark.parametrize("step", ["make", "fetch", "close"])
def test_a_hang_at_any_step_fails_the_health_check(step, monkeypatch):
    context = SimpleNamespace(stopping=Event(), metrics=Metrics())
    failures, stuck = [], []
    runner = Runner(Mock(), "intake", failures.append)

    def hang():
        stuck.append(runner.stuck)
        monkeypatch.setattr(runner_module, "STUCK_S", -1)
        stuck.append(runner.stuck)
        context.stopping.set()
        raise KafkaException(KafkaError(KafkaError._TIMED_OUT))

    stage = Mock()
    stage.make.return_value = stage
    stage.fetch.side_effect = KafkaException(KafkaError(KafkaError._TRANSPORT))
    getattr(stage, step).side_effect = hang
    asyncio.run(runner.run(context, stage.make))
    assert stuck == [False, True]
    assert not failures


def test_a_stage_that_is_never_run_is_not_stuck(monkeypatch):
    monkeypatch.setattr(runner_module, "STUCK_S", -1)
    assert not Runner(Mock(), "sweeper", print).stuck
