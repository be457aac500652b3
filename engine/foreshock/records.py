"""What Foreshock publishes: findings, warnings and incidents, as typed records.

A record's `kind` is its tag. Fields with defaults are left out when they do not apply. Times are
RFC 3339 text in UTC, so that a record is the same in Python, in a file and on a topic.
"""

from hashlib import blake2b
from typing import Any, Literal

from msgspec import Struct, to_builtins
from orjson import dumps

FINDINGS_VERSION = 1
WARNINGS_VERSION = 1
INCIDENTS_VERSION = 1

# A record as the library returns it, and as tables and pages take it.
Finding = dict[str, Any]


class Record(Struct, tag_field="kind", kw_only=True, omit_defaults=True, gc=False):
    version: int
    id: str


class Window(Struct, frozen=True, gc=False, rename={"start": "from"}):
    """The least and the greatest lag, in milliseconds."""

    start: int
    until: int


class LeadTime(Struct, frozen=True, gc=False):
    p10: int
    p50: int
    p90: int


class Lags(Struct, frozen=True, gc=False):
    """A histogram of a link's lags beside what chance would give. Edges lie round the bins."""

    edges_ms: list[int]
    seen: list[int]
    chance: list[float]


class Mined(Record, kw_only=True):
    """What every finding has. A pool's has no key."""

    change: str
    order: str
    key: str | None
    pool: str | None = None
    keys: int | None = None
    support: int
    since: str
    until: str
    announced_at: str | None = None
    reason: str | None = None


class Episode(Mined, tag="episode", kw_only=True):
    events: list[str]


class Group(Mined, tag="group", kw_only=True):
    events: list[str]
    lift: float
    window_ms: Window
    text: str


class Rule(Mined, tag="rule", kw_only=True):
    antecedent: list[str]
    consequent: list[str]
    antecedent_support: int
    confidence: float
    lift: float
    lead_time_ms: LeadTime
    window_ms: Window | None = None
    via: list[str] | None = None
    scope: Literal["neighbour"] | None = None
    lags: Lags | None = None
    last_seen: list[str]
    text: str


class Event(Struct, frozen=True, gc=False):
    key: str
    type: str
    time: str


class Warning(Record, tag="warning", kw_only=True, rename={"start": "from"}):
    """That `expect` will have an onset on `key` after `at` and by `until`."""

    state: Literal["open", "hit", "miss"]
    key: str
    pool: str | None = None
    expect: str
    at: str
    start: str
    until: str
    probability: float
    hits: int
    trials: int
    came_at: str | None
    because: list[Event]
    text: str


class Alarm(Struct, frozen=True, omit_defaults=True, gc=False):
    """An onset with its repeats. `after` is the place of the alarm that it was put down to."""

    key: str
    type: str
    time: str
    count: int
    after: int | None
    # True if it is no onset, but goes on from an incident that has closed.
    continued: bool = False


class Incident(Record, tag="incident", kw_only=True):
    state: Literal["open", "closed"]
    pool: str | None = None
    events: int
    root: Event
    alarms: list[Alarm]
    # The time of its latest event, which tells an incident of today from one in a backfill.
    last_at: str
    text: str


AnyFinding = Episode | Group | Rule


def id_of(*identity: object) -> str:
    """The same for the same parts, on every worker and in every release."""
    return blake2b(dumps(identity), digest_size=12).hexdigest()


def kind_of(record: Record) -> str:
    return str(record.__struct_config__.tag)


def as_dict(record: Record) -> Finding:
    plain: Finding = to_builtins(record)
    return plain


def as_dicts(records: list[Any]) -> list[Finding]:
    plain: list[Finding] = to_builtins(records)
    return plain
