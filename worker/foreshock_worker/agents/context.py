"""What the parts of one worker share: its settings, its cluster, and the sign to stop."""

from dataclasses import asdict, dataclass, field
from functools import cached_property
from hashlib import blake2b
from importlib.metadata import version
from threading import Event

import orjson

from foreshock.forest import Forest
from foreshock.settings import Settings
from foreshock_worker.agents.settings import Worker
from foreshock_worker.kafka.cluster import Cluster
from foreshock_worker.kafka.settings import Connection
from foreshock_worker.kafka.topics import Names
from foreshock_worker.monitoring.metrics import Metrics
from foreshock_worker.state.records import Layout


class Abandoned(Exception):
    """Raised inside a wait for Kafka whose result is no longer wanted."""


def abandon_if(sign: Event) -> None:
    if sign.is_set():
        raise Abandoned


@dataclass
class Context:
    cluster: Cluster
    settings: Settings
    worker: Worker
    layout: Layout
    metrics: Metrics
    stopping: Event = field(default_factory=Event)
    # Set by the intake while it works through a backlog, so that mining makes way.
    backlog: bool = False

    @property
    def connection(self) -> Connection:
        return self.cluster.connection

    @cached_property
    def names(self) -> Names:
        return Names(self.connection.name)

    @cached_property
    def fingerprint(self) -> str:
        """Differs if the same history could give other findings: new settings, or a new release."""
        inputs = [asdict(self.settings), self.worker.publish, version("foreshock")]
        return blake2b(orjson.dumps(inputs), digest_size=8).hexdigest()

    def new_forest(self) -> Forest:
        return Forest(self.settings, report_episodes=self.worker.publish == "all")

    def check_running(self) -> None:
        abandon_if(self.stopping)
