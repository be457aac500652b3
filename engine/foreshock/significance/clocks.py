"""Recognises, key by key, two types that both run on clocks.

A clock beside a random type needs no care: each random event is a fresh trial. Between two clocks
the lag is set by their phases. It repeats or drifts slowly, so its repeats are no evidence.
"""

import cython

from foreshock.block import Block
from foreshock.significance.timeline import Timeline

if not cython.compiled:  # else the .pxd brings them in
    from foreshock.significance.timeline import seek

FEWEST_RUNS = 5
SAMPLE = 24
# A clock has this share of its gaps near the usual one, or near multiples of a short one.
REGULAR = 0.6
NEAR_USUAL = 0.25
NEAR_MULTIPLE = 0.05
# An effect inherits its cause's jitter if their lag moves this many times less than their gaps.
INHERITED = 3
# What a scheduled job causes comes within this part of its period.
PROMPT = 16

FREE = 0  # at least one of the two is random, or one follows the other's jitter
SCHEDULED = 1  # one long, exact period and a short lag: most likely a job and its effect
LOCKED = 2


class Clocks:
    """A type's runs on one key are given as `[first, stop)`. What is learnt is kept at `first`."""

    def __init__(self, timeline: Timeline) -> None:
        self.timeline = timeline
        self.rhythms: dict[int, tuple[int, int] | None] = {}
        self.sample = Block(8 * SAMPLE)
        self.errors = Block(8 * SAMPLE)

    def relation(self, cause: int, cause_stop: int, effect: int, effect_stop: int) -> int:
        if min(cause_stop - cause, effect_stop - effect) < FEWEST_RUNS:
            return FREE
        causes = self._rhythm(cause, cause_stop)
        effects = causes and self._rhythm(effect, effect_stop)
        if causes is None or effects is None:
            return FREE
        (period, jitter), (effect_period, effect_jitter) = causes, effects
        lag, drift = self._lag_and_drift(cause, cause_stop, effect, effect_stop)
        if INHERITED * drift < min(jitter, effect_jitter):
            return FREE
        exact = jitter == 0 and max(drift, abs(period - effect_period)) <= 2 * effect_jitter
        slow = period > max(PROMPT * lag - 1, self.timeline.pause)
        return SCHEDULED if exact and slow else LOCKED

    def _rhythm(self, first: int, stop: int) -> tuple[int, int] | None:
        """A clock's period and its usual error. None for a type that is no clock."""
        if first not in self.rhythms:
            starts = self.timeline.run_start.longs
            size = min(stop - first - 1, SAMPLE)
            for i in range(size):
                run = _spread(first, stop - 1, i, size)
                self.sample.longs[i] = starts[run + 1] - starts[run]
            usual = _median(self.sample, size)
            self.rhythms[first] = self._fit(usual, size, False) or self._fit(
                self.sample.longs[size // 5], size, True
            )
        return self.rhythms[first]

    def _fit(self, period: int, size: int, skipping: bool) -> tuple[int, int] | None:
        near = 0
        for i in range(size):
            error = abs(self.sample.longs[i] - period)
            if skipping and 2 * error > period:
                error = min(error % period, period - error % period)
            self.errors.longs[i] = error
            near += error <= (NEAR_MULTIPLE if skipping else NEAR_USUAL) * period
        return (period, _median(self.errors, size)) if near >= REGULAR * size else None

    def _lag_and_drift(
        self, cause: int, cause_stop: int, effect: int, effect_stop: int
    ) -> tuple[int, int]:
        """The usual time since the cause, and how far it moves from one effect to the next."""
        size = min(effect_stop - effect - 1, SAMPLE)
        for i in range(size):
            run = _spread(effect, effect_stop - 1, i, size)
            lag = self._since(cause, cause_stop, run)
            self.sample.longs[i] = lag
            self.errors.longs[i] = abs(self._since(cause, cause_stop, run + 1) - lag)
        return _median(self.sample, size), _median(self.errors, size)

    def _since(self, cause: int, cause_stop: int, run: int) -> int:
        starts = self.timeline.run_start
        latest = max(cause, seek(starts, cause, cause_stop, starts.longs[run]) - 1)
        return abs(starts.longs[run] - starts.longs[latest])


def _spread(first: int, stop: int, i: int, size: int) -> int:
    """The i-th of `size` places spread evenly over a range."""
    return first + (stop - first) * i // size


def _median(values: Block, size: int) -> int:
    """Sort a few values in place, and give the middle one."""
    for i in range(1, size):
        value, place = values.longs[i], i
        while place > 0 and values.longs[place - 1] > value:
            values.longs[place] = values.longs[place - 1]
            place -= 1
        values.longs[place] = value
    return values.longs[size // 2]
