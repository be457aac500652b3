"""What to try when `mine` finds no rules, judged from the events themselves."""

from collections import Counter
from itertools import pairwise

from foreshock.sentences import duration_in_words
from foreshock.settings import Settings
from foreshock_worker.errors import counted
from foreshock_worker.formats.events import Events

# Enough to judge by, and quick on a file of any size.
SAMPLE = 20_000


def what_to_try(events: Events, settings: Settings) -> list[str]:
    keys, types = len(set(events.keys)), len(set(events.types))
    sizes = f"{counted(len(events), 'event')} of {counted(types, 'type')} on {counted(keys, 'key')}"
    tries = _about_the_events(events, settings, keys, types) + _about_the_settings(settings)
    tries.append("--explain A B says why a pair that you expected is not a rule")
    tries.append("foreshock inspect shows how the input was understood")
    return [f"No rules in {sizes}. Things to try:", *(f"  {each}" for each in tries)]


def _about_the_events(events: Events, settings: Settings, keys: int, types: int) -> list[str]:
    tries = []
    if types == 1:
        tries.append("another --type-field: a rule needs two types")
    elif len(events) >= 20 and types > len(events) / 2:
        tries.append("another --type-field: most types occur once, as free text or ids do")
    if len(events) >= 20 and keys > len(events) / 2:
        tries.append("a broader --key-field: a cause and its effect must be on the same key")
    if keys > 1 and settings.pool is None:
        tries.append("--pool all, to count the keys together")
    commonest = max(Counter(zip(events.keys, events.types, strict=True)).values())
    if commonest < settings.min_support and settings.pool is None:
        tries.append(
            f"more history: no type is on a key more than {counted(commonest, 'time')}, "
            f"and --min-support is {settings.min_support}"
        )
    gap_ms = _usual_gap_ms(events)
    if _times_are_row_numbers(events.times_ms):
        tries.append("another --time-field: the times count up by one, as row numbers or ids do")
    elif gap_ms is None:
        tries.append("another --time-field: no key has events at two different times")
    elif settings.span_ms is not None and gap_ms > settings.span_ms:
        tries.append(
            f"a longer --span: a key's events are typically {duration_in_words(gap_ms)} apart, "
            f"and it is {duration_in_words(settings.span_ms)}"
        )
    return tries


def _about_the_settings(settings: Settings) -> list[str]:
    tries = []
    if settings.consequent:
        tries.append("without --consequent, to see the rules that lead elsewhere")
    if settings.max_length == 1:
        tries.append("a --max-length of 2 or more")
    if settings.confidence_floor:
        tries.append(f"a --min-confidence below {settings.confidence_floor:g}")
    if settings.rules == "significant":
        tries.append("--rules all, which also lists the rules that chance could explain")
    return tries


def _usual_gap_ms(events: Events) -> int | None:
    moments = sorted(set(zip(events.keys[:SAMPLE], events.times_ms[:SAMPLE], strict=True)))
    gaps = sorted(b[1] - a[1] for a, b in pairwise(moments) if a[0] == b[0])
    return gaps[len(gaps) // 2] if gaps else None


def _times_are_row_numbers(times_ms: list[int]) -> bool:
    """Such numbers are read as seconds."""
    in_a_row = range(min(times_ms), max(times_ms) + 1, 1000)
    return len(in_a_row) == len(times_ms) >= 20 and set(in_a_row) == set(times_ms)
