"""The timer that takes up a changed topology file, and keeps the last good one."""

import asyncio
import logging
import os
from collections.abc import Iterator

from faust import Service

from foreshock.topology import WHOLE_POOL
from foreshock_worker.errors import UsageError
from foreshock_worker.monitoring import catalogue
from foreshock_worker.monitoring.metrics import Reading
from foreshock_worker.topology_file import read_topology

LOOK_EVERY_S = 1.0

log = logging.getLogger(__name__)


class TopologyReloader(Service):
    """Making one raises UsageError if the file is bad. Any thread may read `current`."""

    mundane_level = "debug"

    def __init__(self, setting: str | None) -> None:
        super().__init__()
        self._path = None if setting == WHOLE_POOL else setting
        self._seen = self._read = self._signature()
        self._stale = False
        self.current = read_topology(setting)

    def readings(self) -> Iterator[Reading]:
        yield catalogue.TOPOLOGY_STALE, (), self._stale

    @Service.timer(LOOK_EVERY_S)
    async def _look(self) -> None:
        if self._path:
            await asyncio.to_thread(self.reload_if_changed)

    def reload_if_changed(self) -> None:
        """Half a file can look whole, so it is read only once it has stayed the same for a look."""
        before, self._seen = self._seen, self._signature()
        if self._seen == before != self._read:
            self._read = self._seen
            self._reload()

    def _reload(self) -> None:
        try:
            topology = read_topology(self._path)
        except UsageError as error:
            self._stale = True
            log.error("%s; keeping the last good topology", error)
            return
        self._stale = False
        # A new object makes every partition review its rules.
        if topology and self.current and topology.fingerprint() != self.current.fingerprint():
            self.current = topology
            log.info("took up the changed topology in %s", self._path)

    def _signature(self) -> tuple[int, ...]:
        """It follows links, which is how Kubernetes replaces a mounted file."""
        try:
            status = os.stat(self._path or "")
        except OSError:
            return ()
        return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
