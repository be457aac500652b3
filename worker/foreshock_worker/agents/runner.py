"""Runs a stage as a Faust service, on a thread of its own."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Generic, TypeVar

from faust import Service

from foreshock_worker.agents.lifecycle import Lifecycle
from foreshock_worker.agents.stage import Stage

S = TypeVar("S", bound=Stage)
RETRY_AFTER_S = 1.0
# Longer than any wait for Kafka, so that a broker's outage does not fail the health check.
STUCK_S = 900.0


class Runner(Service, Generic[S]):
    """Kafka's clients block, and mining computes, so neither may be on the loop that serves."""

    mundane_level = "debug"

    def __init__(self, name: str, make: Callable[[], S], lifecycle: Lifecycle) -> None:
        super().__init__()
        self.name = name
        self.stage: S | None = None
        self._make = make
        self._lifecycle = lifecycle
        self._stepped_s: float | None = None

    @property
    def stuck(self) -> bool:
        """Making a stage and closing one can hang too, so this holds with or without a stage."""
        return self._stepped_s is not None and time.monotonic() - self._stepped_s > STUCK_S

    async def on_start(self) -> None:
        thread = ThreadPoolExecutor(1, self.name)
        self._ended = asyncio.wrap_future(thread.submit(self.run))
        thread.shutdown(wait=False)

    async def on_stop(self) -> None:
        self._lifecycle.stop()
        await self._ended

    def run(self) -> None:
        """Until the worker stops. After a Kafka error, a new stage resumes from the last commit."""
        while not self._lifecycle.stopping.is_set():
            with self._lifecycle.guarding(self.name):
                self._run_one()
            stage, self.stage = self.stage, None
            if stage:
                with self._lifecycle.guarding(self.name):
                    stage.close()
            # Its state would otherwise stay in memory beside the next one's.
            del stage
            self._lifecycle.stopping.wait(RETRY_AFTER_S)

    def _run_one(self) -> None:
        self._stepped_s = time.monotonic()
        self.stage = self._make()
        while not self._lifecycle.stopping.is_set():
            self._stepped_s = time.monotonic()
            self.stage.step()
