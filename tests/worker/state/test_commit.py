from itertools import count
from types import SimpleNamespace

import pytest

from foreshock_worker.agents.context import Abandoned
from foreshock_worker.kafka.embedded import embedded_broker
from foreshock_worker.kafka.settings import Connection
from foreshock_worker.kafka.topics import Names
from foreshock_worker.state import commit


def test_a_long_wait_for_transactions_is_explained(monkeypatch, caplog):
    monkeypatch.setattr(commit, "WAIT_S", 0.01)
    monkeypatch.setattr(commit, "WARN_EVERY_S", 0)
    with embedded_broker() as stopped:
        context = SimpleNamespace(connection=Connection(brokers=stopped), names=Names("foreshock"))
    tries = count()

    def give_up_soon():
        if next(tries) == 2:
            raise Abandoned

    with pytest.raises(Abandoned):
        commit.Committer(context, 3, give_up_soon).fence()
    assert "partition 3 is still waiting" in caplog.text
    assert "transaction.state.log.replication.factor" in caplog.text
