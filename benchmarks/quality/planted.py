"""Made-up cascades, with the rules that they should give."""

from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median_low

from benchmarks.quality.noise import DAY, WEEK, between, flaps, moments

# How far a rule's confidence and median lead time may be from the planted ones.
TOLERANCE = 0.15


@dataclass
class Planted:
    """`lags` has each true rule, as `(order, antecedent, consequent)`, with a lag for each trial.

    Lags are in seconds, and a trial that was not followed has None.
    """

    events: list = field(default_factory=list)
    lags: dict = field(default_factory=dict)

    def note(self, order, causes, effect, lag):
        self.lags.setdefault((order, tuple(causes), (effect,)), []).append(lag)

    def follow(self, order, causes, effect, time, lag):
        """Gives the time of the effect, if it has a lag."""
        self.note(order, causes, effect, lag)
        if lag is None:
            return None
        self.events.append((effect, time + lag))
        return time + lag

    def cascade(self, kinds, time, lags):
        self.events.append((kinds[0], time))
        for (cause, effect), lag in zip(pairwise(kinds), lags, strict=True):
            if (time := self.follow("serial", cause, effect, time, lag())) is None:
                break

    def is_timed(self, name, rule):
        """Times may be in whole seconds, so a lead time may be a second out as well."""
        typical = median_low(lag for lag in self.lags[name] if lag is not None)
        return abs(rule["lead_time_ms"]["p50"] / 1000 - typical) <= max(1, TOLERANCE * typical)

    def is_confident(self, name, rule):
        planted = 1 - self.lags[name].count(None) / len(self.lags[name])
        return abs(rule["confidence"] - planted) <= TOLERANCE * planted


def delay(rng, longest=280, shapes=("exact", "steady", "uniform", "exponential")):
    """A function that draws lags of one shape, from 1 s to `longest`."""
    usual, shape = between(rng, 2, longest / 1.2), rng.choice(shapes)
    draw = {
        "exact": lambda: round(usual),
        "steady": lambda: usual * rng.uniform(0.85, 1.15),
        "uniform": lambda: rng.uniform(1, max(usual, 3)),
        "exponential": lambda: 1 + rng.expovariate(2 / usual),
    }[shape]
    return lambda: min(draw(), longest)


def sometimes(rng, chance, lag):
    return lambda: lag() if rng.random() < chance else None


def starts(rng, chance):
    """Enough times that a rule which holds with this chance is seen some 30 to 100 times."""
    return moments(rng, between(rng, 30, 100) / chance)


def pair(rng):
    found, lag, chance = Planted(), delay(rng), rng.uniform(0.2, 1)
    for time in starts(rng, chance):
        found.cascade("AB", time, [sometimes(rng, chance, lag)])
    found.events += [("B", time) for time in moments(rng, rng.choice((0, 0, 20, 100)))]
    return found


def flapping(rng):
    """The cause flaps, and the effect follows its first flap, its last, or each of them."""
    found, lag, gap = Planted(), delay(rng, longest=120), between(rng, 1, 30)
    followed, repeats = rng.choice((slice(1), slice(-1, None), slice(None))), rng.choice((1, 1, 10))
    for start in starts(rng, 1):
        times = list(flaps(rng, start, rng.randint(3, 20), gap))
        effects = [it for time in times[followed] for it in flaps(rng, time + lag(), repeats, gap)]
        found.events += [("A", time) for time in times] + [("B", time) for time in effects]
        found.note("serial", "A", "B", min(effects) - start)
    return found


def frequent(rng):
    """The cause comes every minute or few for a day, and others come before its effect does."""
    found, gap, chance = Planted(), between(rng, 50, 300), rng.uniform(0.2, 1)
    usual, jitter = between(rng, 60, 280), rng.choice((0, 0.01))
    lag = sometimes(rng, chance, lambda: usual * rng.uniform(1 - jitter, 1 + jitter))
    for time in moments(rng, DAY / gap, DAY):
        found.cascade("AB", time, [lag])
    return found


def chain(rng):
    found, chance = Planted(), rng.choice((1, 0.9, 0.7, 0.5))
    lags = [sometimes(rng, chance, delay(rng, longest=140)) for _ in range(2)]
    for time in starts(rng, chance**2):
        found.cascade("CDE", time, lags)
    return found


def together(rng, causes="FG", effect="H", ordered=False):
    """All the causes bring the effect, and fewer do not; nor does another order, if `ordered`."""
    found, chance = Planted(), rng.uniform(0.6, 1)
    gap = delay(rng, longest=120 / (len(causes) - 1))
    lag, times = sometimes(rng, chance, delay(rng, longest=140)), starts(rng, chance)

    def fire(kinds, time):
        for place, kind in enumerate(kinds):
            time += gap() if place else 0
            found.events.append((kind, time))
        return time

    for time in times:
        last = fire(causes if ordered else rng.sample(causes, len(causes)), time)
        found.follow("serial" if ordered else "parallel", causes, effect, last, lag())
    decoys = [causes.replace(missing, "") for missing in causes] + [causes[::-1]] * ordered
    count = len(times) * between(rng, 0.5, 4)
    for kinds in decoys:
        for time in moments(rng, len(times) if len(kinds) == len(causes) else count):
            fire(kinds if ordered else rng.sample(kinds, len(kinds)), time)
    return found


def in_order(rng):
    return together(rng, "PQ", "R", ordered=True)


def scales(rng):
    """Lags of 1 s, 20 min and 2 days on one key, over two to twelve months."""
    found, length = Planted(), between(rng, 60, 365) * DAY
    for kinds, usual in (("AB", 1), ("CD", 1200), ("EF", 2 * DAY)):
        jitter, chance = 0 if usual == 1 else rng.choice((0.01, 0.05, 0.15)), rng.uniform(0.6, 1)

        def lag(usual=usual, jitter=jitter):
            return usual * rng.uniform(1 - jitter, 1 + jitter)

        for time in moments(rng, between(rng, 25, 50) / chance, length):
            found.cascade(kinds, time, [sometimes(rng, chance, lag)])
    return found


def rare(rng, kinds="UVW", times=8):
    """A cascade with steady lags, seen a few times, far apart."""
    found = Planted()
    lags = [delay(rng, longest=140, shapes=("exact", "steady")) for _ in kinds[1:]]
    for slot in rng.sample(range(0, WEEK, 7200), times):
        found.cascade(kinds, slot + rng.uniform(0, 3600), lags)
    return found


CASCADES = {
    each.__name__: each for each in (pair, flapping, frequent, chain, together, in_order, scales)
}
