from unittest.mock import Mock

import pytest
from confluent_kafka import KafkaError, KafkaException

from foreshock_worker.agents import runner as runner_module
from foreshock_worker.agents.lifecycle import Lifecycle
from foreshock_worker.agents.runner import Runner
from foreshock_worker.monitoring.metrics import Metrics


@pytest.mark.parametrize("step", ["make", "step", "close"])
def test_a_hang_at_any_step_fails_the_health_check(step, monkeypatch):
    lifecycle, stage, stuck = Lifecycle(Metrics()), Mock(), []
    runner = Runner("intake", stage.make, lifecycle)

    def hang():
        stuck.append(runner.stuck)
        monkeypatch.setattr(runner_module, "STUCK_S", -1)
        stuck.append(runner.stuck)
        lifecycle.stopping.set()
        raise KafkaException(KafkaError(KafkaError._TIMED_OUT))

    stage.make.return_value = stage
    stage.step.side_effect = KafkaException(KafkaError(KafkaError._TRANSPORT))
    getattr(stage, step).side_effect = hang
    runner.run()
    assert stuck == [False, True]
    assert lifecycle.error is None


def test_a_stage_that_is_never_run_is_not_stuck(monkeypatch):
    monkeypatch.setattr(runner_module, "STUCK_S", -1)
    assert not Runner("mining", Mock(), Mock()).stuck
