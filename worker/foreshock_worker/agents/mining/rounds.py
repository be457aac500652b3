"""Shares the mining thread, and the worker's room for keys, among its partitions.

A round first adds every partition's new records and commits the warnings that they raise, so those
wait for no count or review. Then counting and reviewing each get a slice of time.
"""

import logging
import time
from collections.abc import Callable, Iterator
from operator import attrgetter

from foreshock.forest import Forest
from foreshock.topology import Topology
from foreshock.values import LARGEST_COUNT
from foreshock_worker.agents.mining.misfits import MisfitReport
from foreshock_worker.agents.mining.pace import PASS_SHARE, PROMPT_SHARE, Allowance
from foreshock_worker.agents.mining.partition import Partition
from foreshock_worker.agents.mining.pressure import MemoryGuard, Pressure
from foreshock_worker.agents.mining.scheduler import Scheduler
from foreshock_worker.kafka.reading import WAIT_S
from foreshock_worker.monitoring import catalogue
from foreshock_worker.monitoring.metrics import Reading

# A slice ends with the first step that takes it past its time. New events wait behind it.
SLICE_S = 0.01
BACKLOG_SLICE_S = 0.2
URGENT_WAIT_S = 0.003
LENT_WAIT_S = 0.02
OWING_WAIT_S = 0.05
# The tick after a backfill can close an incident on every key. Such commits go one at a time, so
# that their records are not all in memory at once.
MOST_COMMITTING = 20_000

log = logging.getLogger(__name__)


class Rounds:
    def __init__(
        self, max_keys: int | None, max_memory: int, topology: Callable[[], Topology | None]
    ) -> None:
        self.partitions: dict[int, Partition] = {}
        self._max_keys = max_keys or LARGEST_COUNT
        self._memory = MemoryGuard(max_memory)
        self._told = Pressure.NONE
        self._topology = topology
        self._misfits = MisfitReport()
        self._for_passes = Allowance(PASS_SHARE, time.monotonic())
        self._for_prompt = Allowance(PROMPT_SHARE, time.monotonic())

    @property
    def unready(self) -> str | None:
        """Why events are not being mined, if they are not. Another thread may ask."""
        if self._memory.pressure == Pressure.PAUSED:
            return self._memory.explanation
        restoring = any(each.restoring for each in list(self.partitions.values()))
        return "restoring partitions" if restoring else None

    def readings(self) -> Iterator[Reading]:
        yield catalogue.MEMORY_PRESSURE, (), self._memory.pressure
        yield from self._misfits.readings()
        for partition in list(self.partitions.values()):
            yield from partition.readings()

    def run(self, backlog: bool, idle: bool) -> float:
        """One round. Gives how long the next can wait, if no record comes."""
        self._follow_topology()
        cut_short = [partition.add(self._room) for partition in self._at_hand()]
        backlog = backlog or any(cut_short)
        self._commit(urgent_only=True)
        more = self._relieve() < Pressure.PAUSED and self._work(backlog, idle and not backlog)
        for partition in self._at_hand():
            partition.take_stock()
        self._commit(urgent_only=False)
        if more or any(cut_short):
            return 0.0
        return min(map(_patience_s, self.partitions.values()), default=WAIT_S)

    def _at_hand(self) -> list[Partition]:
        return [each for each in self.partitions.values() if not each.lent]

    def _forests(self) -> list[Forest]:
        return [each.shard.forest for each in self._at_hand()]

    def _follow_topology(self) -> None:
        if topology := self._topology():
            for partition in self._at_hand():
                partition.shard.set_topology(topology)
            if len(forests := self._forests()) == len(self.partitions):
                self._misfits.check(topology, forests, time.monotonic())

    def _work(self, backlog: bool, idle: bool) -> bool:
        """True if there is more to do at once. Whoever has waited longest goes first."""
        schedulers = [each.scheduler for each in self._at_hand() if not each.outbox_full]
        slice_s, more = BACKLOG_SLICE_S if backlog else SLICE_S, False
        until_s = time.monotonic() + slice_s
        for scheduler in sorted(schedulers, key=attrgetter("counted_s")):
            more |= scheduler.count(backlog, until_s)
        schedulers.sort(key=attrgetter("reviewed_s"))
        if idle:
            return _share_out(schedulers, Scheduler.review_promptly, slice_s) or more
        more |= _share_out(schedulers, Scheduler.review_in_turn, slice_s, self._for_passes)
        if not backlog:
            more |= _share_out(schedulers, Scheduler.review_promptly, slice_s, self._for_prompt)
        return more

    def _commit(self, urgent_only: bool) -> None:
        everyone = self.partitions.values()
        for partition in sorted(self._at_hand(), key=attrgetter("collected_s")):
            wanted = partition.urgent or not urgent_only
            if wanted and sum(each.committing for each in everyone) < MOST_COMMITTING:
                partition.commit(lambda: not any(each.snapshotting for each in everyone))

    def _room(self, partition: Partition) -> int | None:
        """How many new keys the partition's next record may bring, or None if it must wait."""
        everyone, pressure = self.partitions.values(), self._relieve()
        if pressure == Pressure.PAUSED:
            return None
        if any(each.restoring for each in everyone):
            # The others' keys are not known yet, so only an even share is safe to use, and their
            # restores will free memory. A record has fewer keys than bytes.
            most = partition.shard.keys + len(partition.inbox[0])
            if most > self._max_keys / len(everyone) or pressure > Pressure.NONE:
                return None
        if pressure == Pressure.REFUSING:
            return 0
        return self._max_keys - sum(each.shard.keys for each in everyone)

    def _relieve(self) -> Pressure:
        pressure = self._memory.relieve(self._forests)
        if pressure != self._told:
            self._told = pressure
            if pressure == Pressure.NONE:
                log.info("memory: there is room again")
            else:
                # A wording for each step, so that the log's throttle holds none back for another.
                log.warning(f"memory, step {pressure} of 3: %s", self._memory.explanation)
        return pressure


def _share_out(
    schedulers: list[Scheduler],
    review: Callable[[Scheduler, float], bool],
    slice_s: float,
    allowance: Allowance | None = None,
) -> bool:
    """One slice of reviews. True if there is more to do at once."""
    started_s, more = time.monotonic(), False
    if allowance is None or allowance.is_left(started_s):
        for scheduler in schedulers:
            more |= review(scheduler, started_s + slice_s)
        if allowance:
            allowance.spend(time.monotonic() - started_s)
    return more


def _patience_s(partition: Partition) -> float:
    if partition.lent:
        return LENT_WAIT_S
    if partition.urgent:
        return URGENT_WAIT_S
    return OWING_WAIT_S if partition.busy or partition.owing or partition.uncommitted else WAIT_S
