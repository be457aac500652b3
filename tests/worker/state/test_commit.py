from itertools import count

import pytest

from foreshock_worker.agents.stage import Abandoned
from foreshock_worker.kafka.embedded import embedded_broker
from foreshock_worker.kafka.settings import Connection
from foreshock_worker.state import commit


def test_a_long_wait_for_transactions_is_explained(monkeypatch, caplog):
    monkeypatch.setattr(commit, "WAIT_S", 0.01)
    monkeypatch.setattr(commit, "WARN_EVERY_S", 0)
    with embedded_broker() as stopped:
        connection = Connection(brokers=stopped)
    tries = count()

    def give_up_soon():
        if next(tries) == 2:
            raise Abandoned

    with pytest.raises(Abandoned):
        commit.Committer(connection, 3, "json", give_up_soon).fence()
    assert "partition 3 is still waiting" in caplog.text
    assert "transaction.state.log.replication.factor" in caplog.text
