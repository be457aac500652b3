"""A part of the worker that reads Kafka and acts on it, as the app sees it."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from threading import Event

from foreshock_worker.monitoring.metrics import Reading


class Abandoned(Exception):
    """Raised inside a wait for Kafka whose result is no longer wanted."""


def abandon_if(sign: Event) -> None:
    if sign.is_set():
        raise Abandoned


class Stage(ABC):
    """`step` and `close` run on one thread, so a rebalance finds the stage idle.

    They may raise KafkaException, after which the stage is closed and another is made. Any other
    exception ends the worker. `ready` and `readings` are called from another thread.
    """

    @abstractmethod
    def step(self) -> None:
        """Wait a short while for messages, and do what is due, whether or not any came."""

    @abstractmethod
    def close(self) -> None: ...

    @property
    def ready(self) -> bool:
        return True

    @property
    def unready(self) -> str | None:
        """Why it is not ready, if it can say."""
        return None

    def readings(self) -> Iterable[Reading]:
        return ()
