"""Tells of keys that the topology does not know, and of links that cross pools."""

import logging
from collections.abc import Iterator
from itertools import chain

from foreshock.forest import Forest
from foreshock.topology import Topology
from foreshock_worker.monitoring import catalogue
from foreshock_worker.monitoring.metrics import Reading
from foreshock_worker.topology_file import misfit_notes

# A check walks every key. The first waits for keys to come, and later ones are ever rarer.
FIRST_PAUSE_S, LONGEST_PAUSE_S = 1.0, 600.0

log = logging.getLogger(__name__)


class MisfitReport:
    """It sees one worker's keys, so a link between two workers' pools goes untold."""

    def __init__(self) -> None:
        self._checked: tuple[Topology | None, int] = (None, 0)
        self._pause_s, self._due_s = FIRST_PAUSE_S, 0.0
        self._notes: list[str] = []
        self._counts = (0, 0)

    def readings(self) -> Iterator[Reading]:
        for kind, count in zip(("unknown_key", "crossing_link"), self._counts, strict=True):
            yield catalogue.TOPOLOGY_MISFITS, (kind,), count

    def check(self, topology: Topology, forests: list[Forest], now_s: float) -> None:
        keys = sum(map(len, forests))
        if topology is not self._checked[0]:
            self._pause_s = FIRST_PAUSE_S
        elif keys == self._checked[1] or now_s < self._due_s:
            return
        self._checked, self._due_s = (topology, keys), now_s + self._pause_s
        self._pause_s = min(2 * self._pause_s, LONGEST_PAUSE_S)
        places = list(chain.from_iterable(forest.places() for forest in forests))
        unknown, crossing = topology.misfits(places)
        self._counts = len(unknown), len(crossing)
        told, self._notes = self._notes, misfit_notes(topology, places)
        for note in self._notes:
            if note not in told:
                log.warning("topology: %s", note)
