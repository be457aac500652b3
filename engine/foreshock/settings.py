"""The engine's settings, declared once for the library, the commands and the worker."""

from dataclasses import dataclass

from foreshock.mute import mute_patterns
from foreshock.values import (
    DAY_MS,
    LONGEST_MS,
    SettingError,
    count,
    duration,
    fraction,
    on_or_off,
    one_of,
    or_none,
    positive_duration,
    setting,
    text,
    texts,
)

SERIAL = "serial"
PARALLEL = "parallel"
LONGEST_EPISODE = 32


@dataclass(frozen=True)
class Settings:
    """What to mine. Build it with `read_settings`, which checks each value."""

    episodes: str = setting(
        "both", one_of("both", SERIAL, PARALLEL), "which episodes to mine: both, serial or parallel"
    )
    span_ms: int | None = setting(
        "5m", or_none(duration), "the longest time from an occurrence's first event to its last"
    )
    min_support: int = setting(5, count, "how many occurrences make an episode frequent")
    min_confidence: float | None = setting(
        None,
        fraction,
        "how often a rule's consequent must follow: 0 for significant rules, else 0.5",
    )
    max_length: int | None = setting(3, or_none(count), "the most events in an episode")
    rules: str = setting(
        "significant",
        one_of("significant", "all", "pruned", "none"),
        "which rules to report: significant, all, pruned or none",
    )
    max_lead_ms: int | None = setting(
        None,
        positive_duration,
        "the longest lag of a significant rule, a warning or an incident",
        shown="3d, or span if that is longer",
    )
    resolution_ms: int = setting(
        "1ms", positive_duration, "times are floored to this; events of one time have no order"
    )
    debounce_ms: int = setting(
        0, duration, "do not count an event that repeats its type within this time"
    )
    horizon_ms: int | None = setting(
        "none", or_none(positive_duration), "how much of each key's past to keep", worker="30d"
    )
    max_history: int | None = setting(
        "none", or_none(count), "the most events to keep for a key", worker=100_000
    )
    max_episodes: int | None = setting(
        10_000, or_none(count), "the most frequent episodes for a key, of each order"
    )
    max_rules: int | None = setting(
        10_000,
        or_none(count),
        "the most parallel rules for a key under all or pruned, those between single events aside",
    )
    pool: str | None = setting(
        "off",
        or_none(text, "off"),
        "also count keys together: all, or the field that names a key's pool",
    )
    ignore: tuple[str, ...] = setting(
        (), texts, "a type to leave out, or a glob such as 'heartbeat*'", repeat=True
    )
    consequent: tuple[str, ...] = setting(
        (), texts, "report only rules and warnings that lead to this type, or glob", repeat=True
    )
    topology: str | None = setting(
        None,
        text,
        "a CSV file whose first two columns are neighbouring keys, under a header; or pool, for"
        " all keys of a pool",
        metavar="FILE",
    )
    mute: tuple[str, ...] = setting(
        (),
        mute_patterns,
        "a link to overrule, with globs: it is not published, warns of nothing and groups nothing",
        repeat=True,
        metavar="'[KEY:] A => B'",
    )

    def __post_init__(self) -> None:
        if self.longest > LONGEST_EPISODE:
            raise SettingError(f"max-length: at most {LONGEST_EPISODE}, not {self.max_length}")
        if self.topology is not None and self.pool is None:
            raise SettingError("topology: neighbours are counted within a pool; add --pool all")

    @property
    def orders(self) -> tuple[str, ...]:
        return (SERIAL, PARALLEL) if self.episodes == "both" else (self.episodes,)

    @property
    def reach_ms(self) -> int:
        """The span or, if it is lifted, longer than any two times can be apart."""
        return LONGEST_MS if self.span_ms is None else self.span_ms

    @property
    def lead_ms(self) -> int:
        """`max-lead`, with its default filled in."""
        return self.max_lead_ms or max(3 * DAY_MS, self.span_ms or 0)

    @property
    def longest(self) -> int:
        return self.max_length or LONGEST_EPISODE

    @property
    def confidence_floor(self) -> float:
        if self.min_confidence is not None:
            return self.min_confidence
        return 0.0 if self.rules == "significant" else 0.5


@dataclass(frozen=True)
class Watching:
    """What to do with what has been learnt: warn of onsets, and group them into incidents."""

    warnings: bool = setting("on", on_or_off, "whether to raise warnings: on or off")
    incidents: bool = setting("on", on_or_off, "whether to group alarms into incidents: on or off")
    quiet_ms: int = setting(
        "5m", duration, "how long a type stays active on a key after each of its events"
    )
    warn_above: float = setting(0.5, fraction, "the least probability of a warning")
