"""Finds types that say little: those that flap, tick like a clock, or only clear another."""

import glob
import re
import shlex
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice, pairwise
from statistics import median_low

from foreshock.sentences import duration_in_words
from foreshock_worker.advice.clear_rows import CLEARING, count_clears
from foreshock_worker.formats.events import Events

FLAP_MS = 60_000
FEWEST_REPEATS = 10
# The share of a type's gaps that must lie within a tenth of the usual one.
STEADY_SHARE = 0.8
DEBOUNCES = {"1s": 1000, "5s": 5000, "15s": 15_000, "30s": 30_000, "1m": 60_000}
NEGATING = {"not", "no", "non", "fail", "failed", "failure", "error", "timeout"}
MOST_HINTS = 10


def hints(events: Events, with_flaps: bool = True) -> list[str]:
    """A sentence for each such type, the commonest first, with the setting that deals with it."""
    gaps_ms = _gaps_ms(events)
    found = (
        hint
        for name, count in Counter(events.types).most_common()
        for hint in _hints_for(name, count if with_flaps else None, gaps_ms[name], events)
    )
    return list(islice(found, MOST_HINTS))


def _gaps_ms(events: Events) -> dict[str, list[int]]:
    """For each type, the times from one of its events to the next on the same key."""
    times = defaultdict(set)
    for key, name, time_ms in zip(events.keys, events.types, events.times_ms, strict=True):
        times[key, name].add(time_ms)
    gaps: dict[str, list[int]] = defaultdict(list)
    for (_, name), times_ms in times.items():
        gaps[name] += [later - earlier for earlier, later in pairwise(sorted(times_ms))]
    return gaps


def _hints_for(name: str, count: int | None, gaps_ms: list[int], events: Events) -> Iterator[str]:
    # Escaped, or a template's mask would match other types too.
    ignore = f"--ignore {shlex.quote(glob.escape(name))}"
    short = sorted(gap for gap in gaps_ms if gap <= FLAP_MS)
    if _sounds_like_a_clear(name) and _follows_its_alarm(name, events):
        yield f"{name} looks like a clear, which only follows its alarm: {ignore}"
    elif (period_ms := _period_ms(gaps_ms)) is not None:
        debounce_s = period_ms * 3 // 2000 + 1
        yield (
            f"{name} comes every {duration_in_words(period_ms)}: {ignore} if it is a heartbeat, "
            f"or --debounce {debounce_s}s if it is a state that is reported again"
        )
    elif count and len(short) >= max(FEWEST_REPEATS, count / 2):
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


def _words(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)]


def _sounds_like_a_clear(name: str) -> bool:
    words = _words(name)
    return any(map(CLEARING.fullmatch, words[:1] + words[-1:])) and NEGATING.isdisjoint(words)


def _follows_its_alarm(name: str, events: Events) -> bool:
    """As each `link_up` follows a `link_down` on its key. `Pressure above normal` follows none."""
    subject = {word for word in _words(name) if not CLEARING.fullmatch(word)}
    kin = {other for other in set(events.types) if subject <= set(_words(other))}
    rows = zip(events.keys, events.types, events.times_ms, strict=True)
    marks = ((key, time_ms, other == name) for key, other, time_ms in rows if other in kin)
    return count_clears(marks) > 0
