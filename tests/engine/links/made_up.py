"""Short ways to make up a key's events, as `(type, seconds)`, and to read its rules."""

from random import Random

from benchmarks.quality.noise import WEEK, stamped
from benchmarks.quality.scores import FEW_EPISODES, mined
from foreshock import Miner


def at(kind, times, lag=0):
    return [(kind, time + lag) for time in times]


def apart(rng, count, length=WEEK):
    """Random whole seconds, of which no two are close enough to be one run."""
    slot = length // count // 4
    return [
        slot * n + rng.randrange(slot // 2) for n in sorted(rng.sample(range(4 * count), count))
    ]


def following(rng, kind, times, chance, low, high):
    return [(kind, time + rng.uniform(low, high)) for time in times if rng.random() < chance]


def keyed(events, key="key"):
    return stamped(Random(0), key, events)


def short(name):
    """`AB>C` for a serial rule and `{AB}>C` for a parallel one."""
    order, causes, (effect,) = name
    return ("{}>{}" if order == "serial" else "{{{}}}>{}").format("".join(causes), effect)


def found(events, **settings):
    return set(map(short, mined(keyed(events), **settings)))


def taught(events, topology=None, **settings):
    """The topology is given as an object, where a user would name a file."""
    miner = Miner(**FEW_EPISODES | settings)
    miner._forest.set_topology(topology)
    miner.add_many(events)
    return miner


def of_kind(kind, findings):
    return [each for each in findings if each["kind"] == kind]
