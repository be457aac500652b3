"""Decides which errors end the worker, and sees that it does end."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Event, Timer

from confluent_kafka import KafkaException

from foreshock_worker.agents.stage import Abandoned
from foreshock_worker.errors import Failure, UsageError
from foreshock_worker.kafka.failures import failing_if_permanent
from foreshock_worker.monitoring import catalogue
from foreshock_worker.monitoring.metrics import Metrics

# Inside the 30 s that Kubernetes allows.
STOP_WITHIN_S = 25.0

log = logging.getLogger(__name__)


class Lifecycle:
    """Any thread may call it. `error` is the first that waiting could not cure."""

    def __init__(self, metrics: Metrics) -> None:
        self.stopping = Event()
        self.error: Exception | None = None
        self._metrics = metrics

    def stop(self) -> None:
        if not self.stopping.is_set():
            log.info("stopping")
            self.stopping.set()
            watchdog = Timer(STOP_WITHIN_S, self._give_up)
            watchdog.daemon = True
            watchdog.start()

    def fail(self, error: Exception) -> None:
        if self.error is None:
            self.error = error
            expected = isinstance(error, Failure | UsageError)
            log.error("%s", error, exc_info=None if expected else error)
        self.stop()

    @contextmanager
    def guarding(self, stage: str) -> Iterator[None]:
        """Logs a Kafka error that may pass, so the caller can try again. Any other is the end."""
        try:
            with suppress(Abandoned), failing_if_permanent(f"run the {stage} stage"):
                yield
        except KafkaException as exception:
            log.warning(f"the {stage} stage starts again: %s", exception.args[0].str())
            self._metrics.add(catalogue.RECOVERIES, 1, stage)
        except Exception as error:
            self.fail(error)

    def _give_up(self) -> None:
        """A client that waits for a dead broker cannot be interrupted. Leaving loses nothing."""
        log.warning("Kafka has not answered for %d s; leaving without it", STOP_WITHIN_S)
        os._exit(1 if self.error else 0)
