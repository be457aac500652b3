"""Made-up cascades, with the rules that they should give."""

from dataclasses import dataclass, field
from itertools import pairwise

from benchmarks.quality.noise import WEEK, between, flaps, moments


@dataclass
class Planted:
    """`lags` has each true rule, as `(order, antecedent, consequent)`, with its lags in seconds."""

    events: list = field(default_factory=list)
    lags: dict = field(default_factory=dict)

    def follow(self, order, causes, effect, time, lag):
        self.events.append((effect, time + lag))
        self.lags.setdefault((order, tuple(causes), (effect,)), []).append(lag)
        return time + lag

    def cascade(self, kinds, time, lags):
        self.events.append((kinds[0], time))
        for (cause, effect), lag in zip(pairwise(kinds), lags, strict=True):
            time = self.follow("serial", cause, effect, time, lag())

    def is_typical(self, name, rule):
        """Whether a rule's median lead time is in the middle half of the true lags, to 1 s."""
        lags = sorted(self.lags[name])
        low, high = lags[len(lags) // 4], lags[3 * len(lags) // 4]
        return low - 1 <= rule["lead_time_ms"]["p50"] / 1000 <= high + 1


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


def starts(rng, chance):
    """Enough times that a rule which holds with this chance is seen some 30 to 100 times."""
    return moments(rng, between(rng, 30, 100) / chance)


def pair(rng):
    found, lag, chance = Planted(), delay(rng), rng.uniform(0.2, 1)
    for time in starts(rng, chance):
        found.events.append(("A", time))
        if rng.random() < chance:
            found.follow("serial", "A", "B", time, lag())
    found.events += [("B", time) for time in moments(rng, rng.choice((0, 0, 20, 100)))]
    return found


def flapping(rng):
    """The cause flaps, and the effect follows its first flap, its last, or each of them."""
    found, lag, gap = Planted(), delay(rng, longest=120), between(rng, 1, 30)
    followed, repeats = rng.choice((slice(1), slice(-1, None), slice(None))), rng.choice((1, 1, 10))
    for start in starts(rng, 1):
        times = list(flaps(rng, start, rng.randint(3, 20), gap))
        found.events += [("A", time) for time in times]
        for time in times[followed]:
            found.events += [("B", each) for each in flaps(rng, time + lag(), repeats, gap)]
    # A lead time runs from the last flap before the effect, whichever flap brought it.
    neighbours = pairwise(sorted(found.events, key=lambda event: event[1]))
    found.lags["serial", ("A",), ("B",)] = [
        end - start for (one, start), (other, end) in neighbours if one + other == "AB"
    ]
    return found


def chain(rng):
    found, chance = Planted(), rng.choice((1, 0.9, 0.7, 0.5))
    first, second = delay(rng, longest=140), delay(rng, longest=140)
    for time in starts(rng, chance**2):
        found.events.append(("C", time))
        if rng.random() < chance:
            middle = found.follow("serial", "C", "D", time, first())
            if rng.random() < chance:
                found.follow("serial", "D", "E", middle, second())
    return found


def together(rng, causes="FG", effect="H", ordered=False):
    """All the causes bring the effect, and fewer do not; nor does another order, if `ordered`."""
    found, chance = Planted(), rng.uniform(0.6, 1)
    gap, lag = delay(rng, longest=120 / (len(causes) - 1)), delay(rng, longest=140)
    times = starts(rng, chance)

    def fire(kinds, time):
        for place, kind in enumerate(kinds):
            time += gap() if place else 0
            found.events.append((kind, time))
        return time

    for time in times:
        last = fire(causes if ordered else rng.sample(causes, len(causes)), time)
        if rng.random() < chance:
            found.follow("serial" if ordered else "parallel", causes, effect, last, lag())
    decoys = [causes.replace(missing, "") for missing in causes] + [causes[::-1]] * ordered
    count = len(times) * between(rng, 0.5, 4)
    for kinds in decoys:
        for time in moments(rng, len(times) if len(kinds) == len(causes) else count):
            fire(kinds if ordered else rng.sample(kinds, len(kinds)), time)
    return found


def in_order(rng):
    return together(rng, "PQ", "R", ordered=True)


def rare(rng, kinds="UVW", times=8):
    """A cascade with steady lags, seen a few times, far apart."""
    found = Planted()
    lags = [delay(rng, longest=140, shapes=("exact", "steady")) for _ in kinds[1:]]
    for slot in rng.sample(range(0, WEEK, 7200), times):
        found.cascade(kinds, slot + rng.uniform(0, 3600), lags)
    return found


CASCADES = {each.__name__: each for each in (pair, flapping, chain, together, in_order)}
