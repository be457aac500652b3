"""An alert that has been started, as the ledger keeps it."""

from msgspec import Struct


class Alert(Struct, frozen=True):
    """Alertmanager knows an alert by its labels, so they stay as first sent."""

    labels: dict[str, str]
    # Tells apart the announcements of one rule. 0 for a record that is announced only once.
    announced_ms: int
    fired_ms: int
    # None if it fires for as long as its record is open.
    ends_ms: int | None

    @property
    def id(self) -> str:
        return self.labels["id"]

    def end_by(self, time_ms: int) -> int:
        """When it ends, if nothing ends it before this time."""
        return time_ms if self.ends_ms is None else min(self.ends_ms, time_ms)
