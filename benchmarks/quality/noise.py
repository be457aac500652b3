"""Made-up histories of one key in which no type leads to another.

A generator takes a seeded `Random` and the types, and yields `(type, seconds)`. Each call draws
its own rates and shapes, so many seeds cover many kinds of key. A history is a week long, unless
its habit takes longer to show.
"""

from itertools import pairwise
from math import cos, exp, log, pi

HOUR = 3600
DAY = 24 * HOUR
WEEK = 7 * DAY
ROUND_PERIODS = (60, 90, 120, 300, 600, 900, 1800, HOUR, 2 * HOUR, 6 * HOUR)


def between(rng, low, high):
    """Log-uniform: each doubling is as likely as the next."""
    return exp(rng.uniform(log(low), log(high)))


def moments(rng, count, length=WEEK):
    return [rng.uniform(0, length) for _ in range(int(count))]


def steady(rng, kinds, busiest=1000):
    for kind in kinds:
        for time in moments(rng, between(rng, 3, busiest)):
            yield kind, time


def periodic(rng, kinds):
    """Round periods lock into step; the others drift past one another."""
    periods = rng.sample(ROUND_PERIODS, len(kinds))
    if rng.random() < 0.5:
        periods = [between(rng, 120, 6 * HOUR) for _ in kinds]
    jitter = rng.choice((0, 0, 0.002, 0.02, 0.1, 0.2))
    wanders, missed = rng.random() < 0.3, rng.choice((0, 0, 0.05, 0.3))
    for kind, period in zip(kinds, periods, strict=True):
        time = rng.uniform(0, period)
        while time < WEEK:
            error = rng.uniform(-jitter, jitter) * period
            if rng.random() >= missed:
                yield kind, time + error
            time += period + wanders * error


def flaps(rng, start, count, gap):
    """A burst's times, about `gap` apart."""
    exact = rng.random() < 0.3
    for _ in range(count):
        yield start
        start += gap if exact else rng.expovariate(1 / gap)


def bursts(rng, kinds):
    for kind in kinds:
        gap, most = between(rng, 1, 200), between(rng, 5, 200)
        for start in moments(rng, between(rng, 2, 60)):
            for time in flaps(rng, start, rng.randint(2, int(most)), gap):
                yield kind, time


def daily(rng, kinds):
    """All types are busier at the same hours: smoothly, or from nine to five."""
    smooth, night = rng.random() < 0.5, rng.choice((0, 0.02, 0.2))
    for kind, time in steady(rng, kinds, busiest=5000):
        phase = time % DAY / DAY
        level = ((1 - cos(2 * pi * phase)) / 2) ** 2 if smooth else 9 <= 24 * phase < 17
        if rng.random() < max(level, night):
            yield kind, time


def storms(rng, kinds):
    """All types fire together in no order: once or often, evenly or dying away, or in a queue."""
    length, joining = between(rng, 2, 2 * HOUR), rng.choice((1, 1, 0.8, 0.5))
    shape = rng.choice(("even", "even", "fading", "queue"))
    most = rng.choice((1, 1, 3, 20))
    unequal = rng.random() < 0.5
    sizes = {kind: rng.randint(1, most) if unequal else most for kind in kinds}
    for start in moments(rng, between(rng, 5, 100)):
        fired = [
            kind
            for kind in kinds
            if rng.random() < joining
            for _ in range(rng.randint((sizes[kind] + 1) // 2, sizes[kind]))
        ]
        rng.shuffle(fired)
        for place, kind in enumerate(fired):
            if shape == "queue":
                yield kind, start + place * max(1, length // len(fired))
            else:
                yield (
                    kind,
                    start + length * (rng.random() if shape == "even" else rng.expovariate(3)),
                )
    if rng.random() < 0.5:
        yield from steady(rng, kinds, busiest=200)


def mixed(rng, kinds):
    """Each type has a habit of its own, and storms may sweep up all of them."""
    habits = [rng.choice((steady, periodic, bursts, daily)) for _ in kinds]
    for habit in dict.fromkeys(habits):
        yield from habit(
            rng, [kind for kind, its in zip(kinds, habits, strict=True) if its is habit]
        )
    if rng.random() < 0.5:
        yield from storms(rng, kinds)


def cycles(rng, kinds, period, length):
    """Each type is busy in a stretch of the period that is its own."""
    for kind in kinds:
        start, share = rng.uniform(0, period), between(rng, 1 / 24, 1 / 3)
        smooth, idle = rng.random() < 0.5, rng.choice((0, 0, 0.02, 0.1))
        for time in moments(rng, between(rng, 20, 1000) / share, length):
            phase = (time - start) % period / (share * period)
            level = 0 if phase > 1 else (1 - cos(2 * pi * phase)) / 2 if smooth else 1
            if rng.random() < max(level, idle * share):
                yield kind, time


def own_hours(rng, kinds):
    return cycles(rng, kinds, DAY, rng.choice((1, 2, 4, 8)) * WEEK)


def weekly(rng, kinds):
    return cycles(rng, kinds, WEEK, rng.choice((4, 8, 16)) * WEEK)


def shifting(rng, kinds):
    """Rates hold for days or weeks and then jump, for all types at once or each by itself."""

    def changes():
        return [0, *sorted(moments(rng, rng.randint(1, 6), 12 * WEEK)), 12 * WEEK]

    shared = changes() if rng.random() < 0.5 else None
    for kind in kinds:
        usual = between(rng, 5, 100) / WEEK
        for start, end in pairwise(shared or changes()):
            rate = usual * rng.choice((0, 0.1, 1, 1, 5))
            for time in moments(rng, rate * (end - start), end - start):
                yield kind, start + time


def schedules(rng, kinds):
    """Unrelated jobs that share a period, each with its own offset, jitter and missed beats."""
    period = rng.choice((900, HOUR, HOUR, 6 * HOUR, DAY, DAY, WEEK))
    beats, spread = rng.randint(20, 200), rng.choice((60, 600, period))
    for kind in kinds:
        offset, jitter = rng.uniform(0, spread), rng.choice((0, 0, 1, 5, 30))
        missed = rng.choice((0, 0.05, 0.1, 0.3, 0.5))
        for beat in range(beats):
            if rng.random() >= missed:
                yield kind, beat * period + offset + rng.uniform(0, jitter)


WEEK_LONG = {noise.__name__: noise for noise in (steady, periodic, bursts, daily, storms, mixed)}
NOISES = WEEK_LONG | {noise.__name__: noise for noise in (own_hours, weekly, shifting, schedules)}
# Those in which types do fire together, so that a group is right.
GROUPED = ("storms", "mixed")


def noise_types(rng):
    return [f"noise{i}" for i in range(rng.randint(5, 10))]


def stamped(rng, key, events):
    """Events as a miner takes them, in order of time, in whole seconds or in milliseconds."""
    step = rng.choice((1, 1000))
    times = [(int(1000 * time) // step * step, kind) for kind, time in events]
    return [(key, kind, 1_767_225_600_000 + time) for time, kind in sorted(times)]
