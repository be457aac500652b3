"""The settings that only `backtest` has."""

from dataclasses import dataclass

from foreshock.values import duration, setting


@dataclass(frozen=True)
class Scoring:
    """Which warnings count."""

    min_lead_time_ms: int = setting(
        0, duration, "count only the warnings that typically give this much notice"
    )
