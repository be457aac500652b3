"""The Faust app: its agents, its web pages, and its life from start to stop.

Faust's own Kafka transport is switched off. confluent-kafka does that work, in batches.
"""

import asyncio
import logging
import os
import signal
import socket
from collections.abc import Callable, Iterator
from threading import Event, Timer
from typing import Any

import faust
from confluent_kafka import KafkaException
from faust.web import Request, Response, View
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from foreshock.settings import Settings
from foreshock_worker.agents.context import Context
from foreshock_worker.agents.intake.stage import Intake
from foreshock_worker.agents.intake.sweeper import Sweeper
from foreshock_worker.agents.mining.stage import Mining
from foreshock_worker.agents.runner import RETRY_AFTER_S, Runner
from foreshock_worker.agents.settings import Worker
from foreshock_worker.agents.stage import Stage
from foreshock_worker.agents.startup import prepare
from foreshock_worker.errors import Failure, UsageError
from foreshock_worker.formats.decoder import Decoder
from foreshock_worker.kafka.cluster import Cluster, Unreachable
from foreshock_worker.kafka.settings import Connection
from foreshock_worker.monitoring import catalogue
from foreshock_worker.monitoring.metrics import Metrics, Reading
from foreshock_worker.monitoring.series import start_series

NO_TABLE_PAGES: dict[str, Any] = {"web_router_enabled": False, "web_tables_enabled": False}
STAGES = ("intake", "mining", "sweeper")
REACH_S = 3.0
# Inside the 30 s that Kubernetes allows.
STOP_WITHIN_S = 25.0

log = logging.getLogger(__name__)


class WithoutKafka(faust.App.BootStrategy):  # type: ignore[misc, valid-type]
    enable_kafka = False
    enable_sensors = False


class App(faust.App):
    BootStrategy = WithoutKafka
    logger = logging.getLogger("faust")

    async def on_first_start(self) -> None:
        """Faust would make a folder for its tables. The worker needs no disk."""

    async def on_started(self) -> None:
        """Faust would wait for its tables to recover, and for a rebalance to open the channels."""
        self.flow_control.resume()


class Process:
    """One worker. Make it inside a running event loop."""

    def __init__(
        self,
        connection: Connection,
        settings: Settings,
        worker: Worker,
        decoders: dict[str, Decoder],
    ) -> None:
        self._connection = connection
        self._settings = settings
        self._worker = worker
        self._decoders = decoders
        self._stopping = Event()
        self._error: Exception | None = None
        self._metrics = Metrics()
        self._metrics.sources.append(self._readings)
        start_series(self._metrics, decoders)
        self._address = host, port = _free_address(*worker.listen)
        # Faust would let variables such as WEB_PORT, meant for something else, override these.
        self._app = App("foreshock", web_bind=host, web_port=port, env={}, **NO_TABLE_PAGES)
        self._runners = {name: Runner(self._app, name, self._fail) for name in STAGES}
        self._add_pages()

    async def run(self) -> None:
        """Until a signal, or the first error that waiting cannot cure, which is raised."""
        for number in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, self._stop)
        await self._app.start()
        log.info("serving /metrics, /healthz and /readyz on %s:%d", *self._address)
        try:
            if context := await asyncio.to_thread(self._connect):
                await self._run_stages(context)
        finally:
            await self._app.stop()

    def _connect(self) -> Context | None:
        while not self._stopping.is_set():
            try:
                cluster = Cluster(self._connection, REACH_S)
                context = prepare(cluster, self._settings, self._worker, self._metrics)
                context.stopping = self._stopping
                return context
            except Unreachable as error:
                log.warning("%s; still trying", error)
            except KafkaException as exception:
                log.warning("cannot set up the topics: %s; still trying", exception.args[0].str())
                self._stopping.wait(RETRY_AFTER_S)
        return None

    async def _run_stages(self, context: Context) -> None:
        inputs = list(self._decoders)
        makers: dict[str, Callable[[], Stage]] = {
            "intake": lambda: Intake(context, self._decoders),
            "mining": lambda: Mining(context),
        }
        if self._settings.horizon_ms is not None:
            makers["sweeper"] = lambda: Sweeper(context, inputs, self._owned)
        log.info("mining %s into %s", ", ".join(inputs), context.names.findings)
        await asyncio.gather(*(self._runners[name].run(context, makers[name]) for name in makers))
        if self._error:
            raise self._error

    def _fail(self, error: Exception) -> None:
        if self._error is None:
            self._error = error
            expected = isinstance(error, Failure | UsageError)
            log.error("%s", error, exc_info=None if expected else error)
        self._stop()

    def _stop(self) -> None:
        if not self._stopping.is_set():
            log.info("stopping")
            self._stopping.set()
            watchdog = Timer(STOP_WITHIN_S, self._give_up)
            watchdog.daemon = True
            watchdog.start()

    def _give_up(self) -> None:
        """A client that waits for a dead broker cannot be interrupted. Leaving loses nothing."""
        log.warning("Kafka has not answered for %d s; leaving without it", STOP_WITHIN_S)
        os._exit(1 if self._error else 0)

    def _owned(self) -> list[int]:
        mining = self._runners["mining"].stage
        return list(mining.partitions) if isinstance(mining, Mining) else []

    def _is_ready(self) -> bool:
        stages = (self._runners[name].stage for name in ("intake", "mining"))
        return all(stage and stage.ready for stage in stages) and not self._stopping.is_set()

    def _readings(self) -> Iterator[Reading]:
        yield catalogue.READY, (), self._is_ready()
        for phase in ("restoring", "mining"):
            yield catalogue.PARTITIONS, (phase,), 0
        for runner in self._runners.values():
            if stage := runner.stage:
                yield from stage.readings()

    def _add_pages(self) -> None:
        @self._app.page("/metrics")
        async def metrics(view: View, _: Request) -> Response:
            headers = {"Content-Type": CONTENT_TYPE_PLAIN_0_0_4}
            return view.bytes(self._metrics.page(), headers=headers)

        @self._app.page("/healthz")
        async def health(view: View, _: Request) -> Response:
            stuck = [runner.name for runner in self._runners.values() if runner.stuck]
            return view.text(f"{stuck[0]} is stuck\n", status=503) if stuck else view.text("ok\n")

        @self._app.page("/readyz")
        async def readiness(view: View, _: Request) -> Response:
            ready = self._is_ready()
            return view.text("ready\n") if ready else view.text("not ready\n", status=503)


def _free_address(host: str, port: int) -> tuple[str, int]:
    """Faust cannot take port 0, and tells of a port in use with a traceback."""
    try:
        family = socket.getaddrinfo(host, port)[0][0]
        with socket.create_server((host, port), family=family) as probe:
            return host, probe.getsockname()[1]
    except OSError as error:
        reason = str(error.strerror).partition(" (while")[0]
        raise Failure(f"cannot listen on {host}:{port}: {reason}; set --listen") from None
