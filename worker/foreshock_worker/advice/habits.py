"""Finds types that say little: those that flap, tick like a clock, or only clear another."""

import re
import shlex
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from statistics import median_low

from foreshock.sentences import duration_in_words
from foreshock_worker.formats.events import Events

FLAP_MS = 60_000
FEWEST_REPEATS = 10
# The share of a type's gaps that must lie within a tenth of the usual one.
STEADY_SHARE = 0.8
DEBOUNCES = {"1s": 1000, "5s": 5000, "15s": 15_000, "30s": 30_000, "1m": 60_000}
CLEARING = re.compile(
    r"up|ok|normal|clear(ed)?|resolved|recover(ed|y)?|restored|established|healthy|ready"
)
NEGATING = {"not", "no", "non", "fail", "failed", "failure", "error", "timeout"}
MOST_HINTS = 10


def hints(events: Events) -> list[str]:
    """A sentence for each such type, the commonest first, with the setting that deals with it."""
    gaps_ms = _gaps_ms(events)
    found = [
        hint
        for name, count in Counter(events.types).most_common()
        for hint in _hints_for(name, count, gaps_ms[name])
    ]
    return found[:MOST_HINTS]


def _gaps_ms(events: Events) -> dict[str, list[int]]:
    """For each type, the times from one of its events to the next on the same key."""
    times = defaultdict(set)
    for key, name, time_ms in zip(events.keys, events.types, events.times_ms, strict=True):
        times[key, name].add(time_ms)
    gaps: dict[str, list[int]] = defaultdict(list)
    for (_, name), times_ms in times.items():
        gaps[name] += [later - earlier for earlier, later in pairwise(sorted(times_ms))]
    return gaps


def _hints_for(name: str, count: int, gaps_ms: list[int]) -> Iterator[str]:
    ignore = f"--ignore {shlex.quote(name)}"
    short = sorted(gap for gap in gaps_ms if gap <= FLAP_MS)
    if _sounds_like_a_clear(name):
        yield f"{name} looks like a clear, which only follows its alarm: {ignore}"
    elif (period_ms := _period_ms(gaps_ms)) is not None:
        debounce_s = period_ms * 3 // 2000 + 1
        yield (
            f"{name} comes every {duration_in_words(period_ms)}: {ignore} if it is a heartbeat, "
            f"or --debounce {debounce_s}s if it is a state that is reported again"
        )
    elif len(short) >= max(FEWEST_REPEATS, count / 2):
        most_ms = short[len(short) * 9 // 10]
        debounce = next(word for word, millis in DEBOUNCES.items() if millis >= most_ms)
        yield (
            f"{name} flaps: {len(short) / count:.0%} of its events repeat within a minute; "
            f"--debounce {debounce} counts a run once"
        )


def _period_ms(gaps_ms: list[int]) -> int | None:
    if len(gaps_ms) < FEWEST_REPEATS:
        return None
    usual = median_low(gaps_ms)
    steady = sum(abs(gap - usual) <= usual / 10 for gap in gaps_ms)
    return usual if steady >= STEADY_SHARE * len(gaps_ms) else None


def _sounds_like_a_clear(name: str) -> bool:
    words = [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)]
    ends = words[:1] + words[-1:]
    return any(map(CLEARING.fullmatch, ends)) and NEGATING.isdisjoint(words)
