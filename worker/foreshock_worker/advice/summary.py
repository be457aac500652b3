"""The page that `inspect` prints."""

from collections import Counter
from collections.abc import Iterator

from foreshock.sentences import duration_in_words
from foreshock.timestamps import rfc3339
from foreshock_worker.advice.clear_rows import clear_rows
from foreshock_worker.advice.free_text import free_text
from foreshock_worker.advice.habits import hints
from foreshock_worker.errors import counted
from foreshock_worker.files.account import Account
from foreshock_worker.formats.events import Events

FIRST_EVENTS = 5
COMMONEST = 10
MOST_TEMPLATES = 200


def summary(events: Events, account: Account) -> Iterator[str]:
    yield from account.notes
    yield _totals(events)
    if left_out := account.left_out():
        yield f"Left out {left_out}."
    if events:
        yield from _section("First events", _first_events(events))
        yield from _templates(events.types, account) or _commonest("type", events.types)
        yield from _commonest("key", events.keys)
        yield from _commonest("pool", events.pools or [])
    reasons = ", ".join(f"{count:,} {reason}" for reason, count in account.reasons.most_common())
    yield from _section(f"Rejected: {reasons}", account.examples)
    clears = clear_rows(account.samples)
    # Until clears are left out, every alarm would seem to flap. Free text has no habits to find.
    about_types = free_text(events.types) or hints(events, with_flaps=not clears)
    yield from _section("Worth a look", [*clears, *about_types])


def _totals(events: Events) -> str:
    if not events:
        return "No events."
    first, last = min(events.times_ms), max(events.times_ms)
    return (
        f"{counted(len(events), 'event')}, from {rfc3339(first)} to {rfc3339(last)} "
        f"({duration_in_words(last - first)})."
    )


def _section(title: str, lines: list[str]) -> Iterator[str]:
    if lines:
        yield from ("", title, *(f"  {line}" for line in lines))


def _first_events(events: Events) -> list[str]:
    columns = [
        ["TIME", *map(rfc3339, events.times_ms[:FIRST_EVENTS])],
        ["KEY", *events.keys[:FIRST_EVENTS]],
        ["TYPE", *events.types[:FIRST_EVENTS]],
        *([["POOL", *events.pools[:FIRST_EVENTS]]] if events.pools else []),
    ]
    padded = [[cell.ljust(max(map(len, column))) for cell in column] for column in columns]
    return ["  ".join(row).rstrip() for row in zip(*padded, strict=True)]


def _templates(types: list[str], account: Account) -> list[str]:
    """The commonest templates, each above a line that gave it. Empty if there are none."""
    if not account.originals:
        return []
    counts, lines = Counter(types), []
    width = len(f"{max(counts.values()):,}")
    for name, count in counts.most_common(MOST_TEMPLATES):
        lines.append(f"{count:>{width},}  {name}")
        if (original := account.originals.get(name, name)) != name:
            lines.append(f"{'':{width}}    as in: {original}")
    if len(counts) > MOST_TEMPLATES:
        lines.append(f"and {len(counts) - MOST_TEMPLATES:,} more")
    return list(_section(counted(len(counts), "template"), lines))


def _commonest(noun: str, names: list[str]) -> Iterator[str]:
    counts = Counter(names)
    top = counts.most_common(COMMONEST)
    lines = [f"{count:>{len(f'{top[0][1]:,}')},}  {name}" for name, count in top]
    if len(counts) > COMMONEST:
        lines.append(f"and {len(counts) - COMMONEST:,} more")
    return _section(counted(len(counts), noun), lines)
