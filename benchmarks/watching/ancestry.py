"""Made-up faults whose ancestry is known, and how well incidents recover it."""

from collections import Counter
from math import comb
from random import Random
from typing import NamedTuple

from benchmarks.quality.noise import DAY, between, flaps, moments
from benchmarks.watching.replay import ORIGIN_MS, replayed
from foreshock.timestamps import to_millis
from foreshock.topology import Topology

LENGTH = 30 * DAY


class Step(NamedTuple):
    """A symptom: it follows the type at place `parent` of its fault, or is the root."""

    name: str
    parent: int
    lag: float
    chance: float
    flaps: int
    spreads: bool


def fault_kind(rng, letter, spreads):
    """A tree of two to six types, with lags from 2 s to 15 min, or none."""
    steps = [Step(f"{letter}0", -1, 0, 1, rng.choice((1, 1, 8)), False)]
    for place in range(1, rng.randint(2, 6)):
        parent = rng.randrange(place)
        crosses = spreads and parent == 0 and rng.random() < 0.7
        lag = 0 if rng.random() < 0.2 and not crosses else between(rng, 2, 900)
        chance = 1 if lag == 0 else rng.choice((1, 0.9, 0.7))
        steps.append(Step(f"{letter}{place}", parent, lag, chance, rng.choice((1, 1, 8)), crosses))
    return steps


def fault(rng, steps, key, time, neighbours):
    """Its events as (seconds, key, type), root first."""
    happened = [[(time, key)]]
    for step in steps[1:]:
        happened.append(
            [
                (at + step.lag * rng.uniform(0.8, 1.2), place)
                for at, origin in happened[step.parent]
                for place in (neighbours[origin] if step.spreads else [origin])
                if rng.random() < step.chance
            ]
        )
    return [
        (round(each), place, step.name)
        for step, onsets in zip(steps, happened, strict=True)
        for at, place in onsets
        for each in flaps(rng, at, rng.randint(1, step.flaps), 10)
    ]


def stream(rng, spreads, keys=12):
    """Each event with its fault's number, each fault's root, and the links between the keys.

    A fifth of the faults start within two minutes of an unrelated one on the same key. A symptom
    with no lag also comes alone, as nothing else could tell it from its cause.
    """
    links = [(f"k{rng.randrange(key)}", f"k{key}") for key in range(1, keys)]
    neighbours = {f"k{key}": Topology(links).neighbours(f"k{key}") for key in range(keys)}
    kinds = [fault_kind(rng, letter, spreads) for letter in "ABCDEFGH"]
    lone = [f"noise{number}" for number in range(20)]
    lone += [step.name for steps in kinds for step in steps[1:] if not step.lag]
    faults = []
    for key in neighbours:
        for time in moments(rng, 40, LENGTH):
            first, second = rng.sample(kinds, 2)
            faults.append(fault(rng, first, key, time, neighbours))
            if rng.random() < 0.25:
                faults.append(fault(rng, second, key, time + rng.uniform(0, 120), neighbours))
        faults += [[(round(time), key, rng.choice(lone))] for time in moments(rng, 100, LENGTH)]
    owners = {event: number for number, events in enumerate(faults) for event in events}
    return owners, [events[0] for events in faults], links


class Grouping(NamedTuple):
    """Counts of pairs of onsets, and of incidents with more than one alarm."""

    right: int
    grouped: int
    true: int
    right_roots: int
    roots: int


def grouping(seed, spreads):
    """Scored on the later half of the stream, with one pool."""
    owners, roots, links = stream(Random(f"ancestry {seed}"), spreads)
    events = [(key, name, ORIGIN_MS + 1000 * time) for time, key, name in sorted(owners)]
    topology = Topology(links) if spreads else None
    _, incidents, _ = replayed(events, topology, pool="all", warnings="off")
    right = grouped = right_roots = floods = 0
    sizes = Counter()
    for incident in incidents:
        onsets = [
            ((to_millis(alarm.time) - ORIGIN_MS) // 1000, alarm.key, alarm.type)
            for alarm in incident.alarms
        ]
        if onsets[0][0] >= LENGTH / 2:
            shares = Counter(owners[onset] for onset in onsets)
            sizes += shares
            right += sum(comb(size, 2) for size in shares.values())
            grouped += comb(len(onsets), 2)
            if len(onsets) > 1:
                floods += 1
                right_roots += roots[shares.most_common(1)[0][0]] == onsets[0]
    true = sum(comb(size, 2) for size in sizes.values())
    return Grouping(right, grouped, true, right_roots, floods)
