"""Events as columns, which is how the engine and the routed topic take them."""

from dataclasses import dataclass, field
from typing import Any

# The key of events from a source that has no keys.
ONE_SEQUENCE = "all"


@dataclass
class Events:
    """Lists of one length. `pools` is None unless the `pool` setting names a field."""

    keys: list[str] = field(default_factory=list)
    types: list[str] = field(default_factory=list)
    times_ms: list[int] = field(default_factory=list)
    pools: list[str] | None = None

    def __len__(self) -> int:
        return len(self.keys)

    def truncate(self, size: int) -> None:
        for column in self._columns():
            del column[size:]

    def drop_repeats(self) -> int:
        """Keep the first of the events that are the same in every column, and count the rest."""
        columns, size = self._columns(), len(self)
        distinct = dict.fromkeys(zip(*columns, strict=True))
        for index, column in enumerate(columns):
            column[:] = [event[index] for event in distinct]
        return size - len(distinct)

    def _columns(self) -> list[list[Any]]:
        return [self.keys, self.types, self.times_ms, *([self.pools] if self.pools else [])]
