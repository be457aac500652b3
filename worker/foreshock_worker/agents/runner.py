"""Runs a stage under Faust: a service fetches each batch, and an agent processes it."""

import asyncio
import logging
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

import faust
from confluent_kafka import KafkaException, Message

from foreshock_worker.agents.context import Abandoned, Context
from foreshock_worker.agents.stage import Stage
from foreshock_worker.kafka.failures import failing_if_permanent
from foreshock_worker.monitoring import catalogue

T = TypeVar("T")
RETRY_AFTER_S = 1.0
# Longer than any wait for Kafka, so that a broker's outage does not fail the health check.
STUCK_S = 900.0

log = logging.getLogger(__name__)


class Runner:
    """The stage's own work is done on a thread, so the event loop is free for health checks."""

    def __init__(self, app: faust.App, name: str, fail: Callable[[Exception], None]) -> None:
        self.name = name
        self.stage: Stage | None = None
        self._fail = fail
        self._turned_s: float | None = None
        self._thread = ThreadPoolExecutor(1, name)
        self._channel = app.channel()
        app.agent(self._channel, name=name)(self._agent)

    @property
    def stuck(self) -> bool:
        """Making a stage and closing one can hang too, so this holds with or without a stage."""
        return self._turned_s is not None and time.monotonic() - self._turned_s > STUCK_S

    async def run(self, context: Context, make: Callable[[], Stage]) -> None:
        """Until the worker stops. After a Kafka error, a new stage resumes from the last commit."""
        while not context.stopping.is_set():
            with self._heeding_errors(context):
                await self._feed(context, await self._on_thread(make))
            stage, self.stage = self.stage, None
            if stage:
                with self._heeding_errors(context):
                    await self._on_thread(stage.close)
            await asyncio.sleep(0 if context.stopping.is_set() else RETRY_AFTER_S)

    async def _feed(self, context: Context, stage: Stage) -> None:
        self.stage = stage
        while not context.stopping.is_set():
            batch = Batch(stage, await self._on_thread(stage.fetch))
            await self._channel.send(value=batch)
            await batch.done

    @contextmanager
    def _heeding_errors(self, context: Context) -> Iterator[None]:
        try:
            with suppress(Abandoned), failing_if_permanent(f"run the {self.name} stage"):
                yield
        except KafkaException as exception:
            log.warning(f"the {self.name} stage starts again: %s", exception.args[0].str())
            context.metrics.add(catalogue.RECOVERIES, 1, self.name)
        except Exception as error:
            self._fail(error)

    async def _agent(self, batches: faust.StreamT["Batch"]) -> None:
        """Faust would log an exception and go on to the next batch, so it goes to the feeder."""
        async for batch in batches:
            try:
                await self._on_thread(batch.stage.process, batch.messages)
                batch.done.set_result(None)
            except Exception as error:
                batch.done.set_exception(error)
            batch.messages = []

    async def _on_thread(self, call: Callable[..., T], *arguments: Any) -> T:
        self._turned_s = time.monotonic()
        return await asyncio.get_running_loop().run_in_executor(self._thread, call, *arguments)


class Batch:
    def __init__(self, stage: Stage, messages: list[Message]) -> None:
        self.stage = stage
        self.messages = messages
        self.done: asyncio.Future[None] = asyncio.get_running_loop().create_future()
