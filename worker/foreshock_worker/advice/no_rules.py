"""What to try when `mine` finds no rules, judged from the events themselves."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from foreshock.forest import Forest
from foreshock.sentences import duration_in_words
from foreshock.settings import Settings
from foreshock_worker.errors import counted

# Enough gaps to judge by, and quick on a file of any size.
SAMPLE = 20_000
# With fewer events, any shape is unremarkable.
FEWEST_EVENTS = 20


@dataclass
class Census:
    """What the histories hold, taken one key at a time."""

    events: int = 0
    keys: int = 0
    types: set[str] = field(default_factory=set)
    # The most events of one type on one key.
    commonest: int = 0
    gaps_ms: list[int] = field(default_factory=list)
    ends_ms: list[int] = field(default_factory=list)
    # The times, as long as they are few.
    times_ms: set[int] = field(default_factory=set)

    def add(self, types: list[str], times_ms: list[int]) -> None:
        counts = Counter(types)
        self.events, self.keys = self.events + len(types), self.keys + 1
        self.types.update(counts)
        self.commonest = max([self.commonest, *counts.values()])
        self.ends_ms += times_ms[:1] + times_ms[-1:]
        if len(self.times_ms) < SAMPLE:
            some = times_ms[:SAMPLE]
            self.times_ms.update(some)
            self.gaps_ms += [
                later - earlier for earlier, later in pairwise(some) if later > earlier
            ]

    def usual_gap_ms(self) -> int:
        return sorted(self.gaps_ms)[len(self.gaps_ms) // 2]

    def times_are_row_numbers(self) -> bool:
        """Such numbers are read as seconds."""
        in_a_row = range(min(self.ends_ms), max(self.ends_ms) + 1, 1000)
        is_apart = len(self.times_ms) >= min(self.events, SAMPLE)
        return is_apart and len(in_a_row) == self.events >= FEWEST_EVENTS


def what_to_try(forest: Forest, settings: Settings) -> list[str]:
    census = Census()
    for _, _, types, times_ms in forest.events():
        census.add(types, times_ms)
    tries = [
        *_about_names(census, settings),
        *_about_times(census, settings),
        *_about_settings(settings),
    ]
    tries.append("--explain A B says why a pair that you expected is not a rule")
    tries.append("foreshock inspect shows how the input was understood")
    events, keys = counted(census.events, "event"), counted(census.keys, "key")
    sizes = f"{events} of {counted(len(census.types), 'type')} on {keys}"
    return [f"No rules in {sizes}. Things to try:", *(f"  {each}" for each in tries)]


def _about_names(census: Census, settings: Settings) -> Iterator[str]:
    half = census.events / 2 if census.events >= FEWEST_EVENTS else census.events
    if len(census.types) == 1:
        yield "another --type-field: a rule needs two types"
    elif len(census.types) > half:
        yield "another --type-field, or --templates: most types occur once, as ids and free text do"
    if census.keys > half:
        yield "a broader --key-field, or a --topology: a rule is about one key or its neighbours"
    if census.keys > 1 and settings.pool is None:
        yield "--pool all, to count the keys together"
    if census.commonest < settings.min_support and settings.pool is None:
        yield (
            f"more history: no type is on a key more than {counted(census.commonest, 'time')}, "
            f"and --min-support is {settings.min_support}"
        )


def _about_times(census: Census, settings: Settings) -> Iterator[str]:
    is_significant = settings.rules == "significant"
    flag, reach_ms = (
        ("--max-lead", settings.lead_ms) if is_significant else ("--span", settings.span_ms)
    )
    if not census.gaps_ms:
        yield "another --time-field: no key has events at two different times"
    elif census.times_are_row_numbers():
        yield "another --time-field: the times count up by one, as row numbers or ids do"
    elif reach_ms is not None and (gap_ms := census.usual_gap_ms()) > reach_ms:
        yield (
            f"a longer {flag}: a key's events are typically {duration_in_words(gap_ms)} apart, "
            f"and it is {duration_in_words(reach_ms)}"
        )


def _about_settings(settings: Settings) -> Iterator[str]:
    if settings.consequent:
        yield "without --consequent, to see the rules that lead elsewhere"
    if settings.mute:
        yield "without --mute, to see the rules that it hides"
    if settings.max_length == 1:
        yield "a --max-length of 2 or more"
    if settings.confidence_floor:
        yield f"a --min-confidence below {settings.confidence_floor:g}"
    if settings.rules == "significant":
        yield "--rules all, which also lists the rules that chance could explain"
