"""Lists of occurrences, for what counts alone cannot tell: matches, lead times and recent times.

A span is a key's number, a start and an end. A list runs by key and then by time, so a pool is
handled in one pass, like a single key.
"""

from collections.abc import Sequence
from math import expm1

from foreshock.history.events import BEGINNING, History
from foreshock.vectors import Ints, Longs


class Spans:
    def __init__(self) -> None:
        self.keys, self.starts, self.ends = Ints(), Longs(), Longs()
        self.size = 0

    def add(self, key: int, start: int, end: int) -> None:
        if self.size == self.keys.size:
            for column in (self.keys, self.starts, self.ends):
                column.resize(2 * self.size + 8)
        self.keys.at[self.size] = key
        self.starts.at[self.size], self.ends.at[self.size] = start, end
        self.size += 1

    def percentiles(self, percents: tuple[int, ...]) -> list[int]:
        """Of the spans' lengths, by nearest rank."""
        lengths = Longs(self.size)
        for i in range(self.size):
            lengths.at[i] = self._end(i) - self._start(i)
        return [_select(lengths, (self.size * each + 99) // 100 - 1) for each in percents]

    def last_ends(self, most: int) -> list[int]:
        """The latest ends, oldest first. Only a key's last few spans can be among them."""
        ends = []
        for i in range(self.size):
            if i + most >= self.size or self._key(i + most) != self._key(i):
                ends.append(self._end(i))
        return sorted(ends)[max(0, len(ends) - most) :]

    def key_count(self) -> int:
        found = 0
        for i in range(self.size):
            found += i == 0 or self._key(i) != self._key(i - 1)
        return found

    def _key(self, i: int) -> int:
        return int(self.keys.at[i])

    def _start(self, i: int) -> int:
        return int(self.starts.at[i])

    def _end(self, i: int) -> int:
        return int(self.ends.at[i])

    def _skip(self, i: int, key: int, time: int) -> int:
        """The first span from `i` on that starts on `key` at or after `time`, or on a later key."""
        while i < self.size and (
            self._key(i) < key or (self._key(i) == key and self._start(i) < time)
        ):
            i += 1
        return i


def timelines(histories: Sequence[History]) -> dict[int, Spans]:
    """Each type's events."""
    found: dict[int, Spans] = {}
    for key in range(len(histories)):
        history = histories[key]
        for i in range(history.size):
            spans = found.get(history.types.at[i])
            if spans is None:
                spans = found[history.types.at[i]] = Spans()
            spans.add(key, history.times.at[i], history.times.at[i])
    return found


def minimal(lines: list[Spans], split: int, span_ms: int) -> Spans:
    """A serial episode's minimal occurrences, given the timeline of each of its types.

    Each span starts at the earliest time by which the first `split` events have happened.
    """
    found, last = Spans(), len(lines) - 1
    backward, forward = Longs(last), Longs(last)
    ends, previous_key, previous_start = lines[last], -1, 0
    for i in range(ends.size):
        key, start, place = ends._key(i), ends._end(i), last - 1
        while place >= 0:
            line = lines[place]
            after = backward.at[place] = line._skip(backward.at[place], key, start)
            if after == 0 or line._key(after - 1) != key:
                break
            start = line._start(after - 1)
            place -= 1
        if place >= 0 or (key == previous_key and start == previous_start):
            continue
        previous_key, previous_start = key, start
        if ends._end(i) - start <= span_ms:
            for place in range(1, split):
                line = lines[place]
                forward.at[place] = line._skip(forward.at[place], key, start + 1)
                start = line._start(forward.at[place])
            found.add(key, start, ends._end(i))
    return found


def match(causes: Spans, effects: Spans, span_ms: int, needed: int, found: Spans | None) -> int:
    """Count a parallel rule's matches, and add to `found` the time from end to end of each.

    It gives up, with 0, as soon as there cannot be `needed` matches.
    """
    matches = cursor = 0
    for i in range(causes.size):
        if matches + min(causes.size - i, effects.size - cursor) < needed:
            return 0
        key, start, end = causes._key(i), causes._start(i), causes._end(i)
        cursor = effects._skip(cursor, key, start + 1)
        while cursor < effects.size and effects._key(cursor) == key and effects._end(cursor) <= end:
            cursor += 1
        if cursor == effects.size:
            break
        if effects._key(cursor) == key and effects._end(cursor) - start <= span_ms:
            if found is not None:
                found.add(key, end, effects._end(cursor))
            matches += 1
            cursor += 1
    return matches


def by_chance(
    causes: Spans, effects: Spans, known_from: Longs, until: int, span_ms: int, race: bool
) -> float:
    """How many causes an effect would follow, were each key's occurrences strewn at random.

    They are strewn over the time for which both are known: from the key's `known_from` to `until`.
    In a `race`, the effect must also come before the next cause, as in a minimal occurrence.
    """
    expected, i, j = 0.0, 0, 0
    while i < causes.size:
        key = causes._key(i)
        since = known_from.at[key]
        first_cause, first_effect = causes._skip(i, key, since), effects._skip(j, key, since)
        i = causes._skip(first_cause, key + 1, BEGINNING)
        j = effects._skip(first_effect, key + 1, BEGINNING)
        share = min(1.0, span_ms / max(1, until - since))
        tries, hits = i - first_cause, j - first_effect
        runners = hits + (tries if race else 0)
        if hits:
            expected += min(hits, -expm1(-runners * share) * tries * hits / runners)
    return expected


def _select(numbers: Longs, rank: int) -> int:
    """Quickselect. Sorting Python numbers instead would be most of the cost of a rule."""
    values, low, high = numbers.at, 0, numbers.size - 1
    while low < high:
        pivot, i, j = values[(low + high) >> 1], low, high
        while i <= j:
            while values[i] < pivot:
                i += 1
            while values[j] > pivot:
                j -= 1
            if i <= j:
                values[i], values[j] = values[j], values[i]
                i, j = i + 1, j - 1
        if rank >= i:
            low = i
        elif rank <= j:
            high = j
        else:
            break
    return int(values[rank])
