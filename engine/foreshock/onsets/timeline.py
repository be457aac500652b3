"""One key's runs, by type."""

from typing import Any

from foreshock.onsets.runs import NEVER, Runs
from foreshock.sharing import shared

# A company is the set of types that are active on a key, as the bits of one signed 64-bit number.
# Past this many types, some share a bit, which only blurs the likeness of two companies.
COMPANY_BITS = 63


class Population:
    """The keys whose trials are counted together: one key, or a pool."""

    def __init__(self) -> None:
        # The look-ups that its events have earned, and that fitting its links has not yet spent.
        self.credit = 0
        # How many of its types have come often enough to be fitted.
        self.common = 0
        # Of the links that have beaten chance in its fits: all, and those with a clear order.
        self.tested = self.ordered = 0
        # How it weighs the estimates of a probability, once it has made one.
        self.blend: Any = None
        # By cause and then by effect, how long after the one an incident must wait for the other.
        self.waits: dict[str, dict[str, int]] | None = None


class Timeline(Population):
    def __init__(self, key: str, pool: str | None) -> None:
        Population.__init__(self)
        self.key = key
        self.pool = pool
        # Its place among its pool's members.
        self.number = 0
        self.runs: dict[str, Runs] = {}
        self.active: list[Runs] = []
        self.newest = -NEVER
        self.arrived_ms = 0
        # A heap of its open warnings and incidents, and the time under which the agenda has it.
        self.pending: list[Any] | None = None
        self.listed_ms = NEVER

    def add_type(self, name: str, bit: int) -> Runs:
        runs = Runs(shared(name), bit % COMPANY_BITS)
        self.runs[runs.name] = runs
        return runs

    def forget_types(self, before: int) -> None:
        """So that one-off types do not pile up."""
        for runs in list(self.runs.values()):
            if runs.size and runs.end(runs.size - 1) < before:
                del self.runs[runs.name]
                self.common -= runs.model is not None

    def company(self, time: int, quiet_ms: int) -> int:
        """The types that are active now. A new run must first be put in `active`."""
        bits = kept = 0
        for runs in self.active:
            if runs.is_active(time, quiet_ms):
                bits |= runs.flag()
            if runs.end(runs.size - 1) + quiet_ms >= time:
                self.active[kept] = runs
                kept += 1
        if kept < len(self.active):
            del self.active[kept:]
        return bits
