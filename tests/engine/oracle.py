"""The definitions, by brute force. It shares nothing with the engine, and keeps no state.

A history is a dict of time to set of types. Times and durations are in milliseconds.
"""

from collections import defaultdict
from fractions import Fraction
from itertools import combinations, product
from math import ceil, floor, inf


def history(events, resolution=1, horizon=None, debounce=0):
    """From one key's (type, time) pairs."""
    events = {(kind, time - time % resolution) for kind, time in events}
    if horizon and events:
        step = Fraction(horizon, 4)
        cut = floor((max(time for _, time in events) - horizon) / step) * step
        events = {(kind, time) for kind, time in events if time >= cut}
    sets = defaultdict(set)
    for kind, time in events:
        if not any(other == kind and 0 < time - at <= debounce for other, at in events):
            sets[time].add(kind)
    return dict(sorted(sets.items()))


def completion(sets, episode, start):
    """The earliest time by which a serial episode occurs from `start` on."""
    waiting = list(episode)
    for time, kinds in sets.items():
        if time >= start and waiting[0] in kinds:
            waiting.pop(0)
            if not waiting:
                return time
    return inf


def minimal_occurrences(sets, episode, span):
    holding = [(s, completion(sets, episode, s)) for s in sets if episode[0] in sets[s]]
    return [
        (s, e)
        for s, e in holding
        if e < inf and e - s <= span and not any(s < s2 and e2 <= e for s2, e2 in holding)
    ]


def distinct_occurrences(sets, episode, span):
    """Each is the time of every type, in the episode's order."""
    used, found = set(), []
    for now in sets:
        near = [time for time in sets if 0 <= now - time <= span and time not in used]
        waiting = [[time for time in near if kind in sets[time]] for kind in episode]
        if all(waiting):
            found.append([times[0] for times in waiting])
            used.update(found[-1])
    return found


def parallel_matches(causes, effects, span):
    """The end of the antecedent and the end of the rule, for each match."""
    cursor, found = 0, []
    for cause in causes:
        while cursor < len(effects) and not (
            min(effects[cursor]) > min(cause) and max(effects[cursor]) > max(cause)
        ):
            cursor += 1
        if cursor < len(effects) and max(effects[cursor]) - min(cause) <= span:
            found.append((max(cause), max(effects[cursor])))
            cursor += 1
    return found


def episodes(histories, order, span, min_support, max_length):
    """Each frequent episode's occurrences in each history: one for a key, several for a pool."""
    kinds = sorted({kind for sets in histories for each in sets.values() for kind in each})
    frequent = {}
    for length in range(1, max_length + 1):
        serial = order == "serial"
        for episode in product(kinds, repeat=length) if serial else combinations(kinds, length):
            count = minimal_occurrences if serial else distinct_occurrences
            found = [count(sets, episode, span) for sets in histories]
            parts = [] if serial or length == 1 else combinations(episode, length - 1)
            if sum(map(len, found)) >= min_support and all(part in frequent for part in parts):
                frequent[episode] = found
    return frequent


def rules(histories, order, frequent, span, min_confidence, pruned=False):
    """Each valid rule's matches in each history, and its antecedent's support."""
    candidates = {}
    if order == "serial":
        for episode, found in frequent.items():
            for split in range(1, len(episode)):
                candidates[episode[:split], episode[split:]] = [
                    [(completion(sets, episode[:split], s), e) for s, e in occurrences]
                    for sets, occurrences in zip(histories, found, strict=True)
                ]
    else:
        for a, b in product(frequent, repeat=2):
            pairs = zip(frequent[a], frequent[b], strict=True)
            candidates[a, b] = [parallel_matches(x, y, span) for x, y in pairs]
    valid = {}
    for (a, b), matches in candidates.items():
        support, total = sum(map(len, matches)), sum(map(len, frequent[a]))
        if support and support / total >= min_confidence:
            valid[a, b] = matches, total
    if pruned and order == "parallel":
        return {
            (a, b): figures
            for (a, b), figures in valid.items()
            if all((a, part) in valid for n in range(1, len(b)) for part in combinations(b, n))
        }
    return valid


def percentile(values, percent):
    return sorted(values)[ceil(Fraction(percent * len(values), 100)) - 1]
