"""The agent that deletes records which no restore will read again.

Partitions send it offsets from their own threads, and carry on. So a slow or failed deletion holds
up no events, and restarts no partition.
"""

import asyncio
import logging

import faust
from confluent_kafka import KafkaException

from foreshock_worker.agents.lifecycle import Lifecycle
from foreshock_worker.kafka.cluster import Cluster, Offsets
from foreshock_worker.kafka.failures import failing_if_permanent

log = logging.getLogger(__name__)


class Trimmer(faust.Service):
    mundane_level = "debug"

    def __init__(self, app: faust.App, cluster: Cluster, lifecycle: Lifecycle) -> None:
        super().__init__()
        self._cluster = cluster
        self._lifecycle = lifecycle
        self._requests = app.channel()
        self._finished = asyncio.Event()
        self.add_dependency(app.agent(self._requests, name="trimmer")(self._agent))

    def request(self, starts: Offsets) -> None:
        """Delete what lies before these offsets, soon. Any thread may ask."""
        asyncio.run_coroutine_threadsafe(self._requests.send(value=starts), self.loop)

    async def on_stop(self) -> None:
        """The last snapshots are taken as the worker stops. An empty request queues behind them."""
        self.request({})
        await self._finished.wait()

    async def _agent(self, requests: faust.StreamT[Offsets]) -> None:
        async for starts in requests:
            if starts:
                await asyncio.to_thread(self._trim, starts)
            else:
                self._finished.set()

    def _trim(self, starts: Offsets) -> None:
        try:
            with failing_if_permanent(f"trim {', '.join(topic for topic, _ in starts)}"):
                self._cluster.trim(starts)
        except KafkaException as exception:
            log.warning("old records stay until the next snapshot: %s", exception.args[0].str())
        except Exception as error:
            self._lifecycle.fail(error)
