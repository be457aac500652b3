"""A part of the worker that reads Kafka and acts on it, as the app sees it."""

from abc import ABC, abstractmethod
from collections.abc import Iterable

from confluent_kafka import Message

from foreshock_worker.monitoring.metrics import Reading


class Stage(ABC):
    """`fetch`, `process` and `close` run on one thread, so a rebalance finds the stage idle.

    They may raise KafkaException, after which the stage is closed and another is made. Any other
    exception ends the worker. `ready` and `readings` are called from another thread.
    """

    @abstractmethod
    def fetch(self) -> list[Message]:
        """Wait a short while for messages."""

    @abstractmethod
    def process(self, messages: list[Message]) -> None:
        """Called after every fetch, even an empty one."""

    @abstractmethod
    def close(self) -> None: ...

    @property
    def ready(self) -> bool:
        return True

    def readings(self) -> Iterable[Reading]:
        return ()
