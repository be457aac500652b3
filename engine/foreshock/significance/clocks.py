"""Recognises two series of times that both run on clocks.

A clock beside a random type needs no care: each random event is a fresh trial. Between two clocks
the lag is set by their phases. It repeats or drifts slowly, so its repeats are no evidence.
"""

import cython

from foreshock.block import Block

if not cython.compiled:  # else the .pxd brings it in
    from foreshock.significance.timeline import seek

FEWEST_TICKS = 5
SAMPLE = 64
# A clock has this share of its gaps near the usual one, or near multiples of a short one. Or it
# has next to no gaps below a part of the usual one, where random times have a third of theirs.
REGULAR = 0.6
NEAR_USUAL = 0.25
NEAR_MULTIPLE = 0.05
SHORTEST = 0.5
SAME_GAP = 0.01
# Periods are the same if they differ by less than this share.
SAME_PERIOD = 0.05
# An effect inherits its cause's jitter if their lag moves this many times less than their gaps do.
# With the same period half of that is enough, plus this over the number of gaps.
INHERITED = 3
DOUBT = 8
# A schedule keeps time to this share of its period, and its effect comes within this share.
PUNCTUAL = 0.005
PROMPT = 0.1

FREE = 0  # at least one of the two is random, or one follows the other's jitter
SCHEDULED = 1  # a long, exact period and a short lag: most likely a job and its effect
LOCKED = 2


class Rhythm:
    """The gaps of a series, from a sample. Its period and jitter hold only if it is a clock."""

    def __init__(self) -> None:
        self.gaps = Block(8 * SAMPLE)
        self.errors = Block(8 * SAMPLE)
        self.period = self.jitter = 0
        self.unbroken = False  # whether it seldom skips a tick or adds one

    def is_clock(self, times: Block, first: int, stop: int) -> bool:
        stride = _stride(stop - first - 1)
        size = (stop - first - 1) // stride
        for i in range(size):
            place = first + _sampled(i, stride)
            self.gaps.longs[i] = max(1, times.longs[place + 1] - times.longs[place])
        usual, short_gap = _median(self.gaps, size), self.gaps.longs[size // 5]
        self.unbroken = self._near(usual, size, NEAR_MULTIPLE, False) >= REGULAR * size
        if self._near(short_gap, size, NEAR_MULTIPLE, True) >= REGULAR * size:
            self.period = short_gap
        elif (
            self._near(usual, size, NEAR_USUAL, False) >= REGULAR * size
            or self.gaps.longs[size // 16] >= SHORTEST * usual
            or self._repeats(size)
        ):
            self.period = usual
        else:
            return False
        self.jitter = _median(self.errors, size)
        return True

    def _near(self, period: int, size: int, share: float, skipping: bool) -> int:
        """Note each gap's error from a period or, if `skipping`, a multiple. Counts small ones."""
        near = 0
        for i in range(size):
            error = abs(self.gaps.longs[i] - period)
            if skipping and 2 * error > period:
                error = min(error % period, period - error % period)
            self.errors.longs[i] = error
            # Half a tick is added, as every whole number is a multiple of one.
            near += error + 0.5 <= share * period
        return near

    def _repeats(self, size: int) -> bool:
        """Whether one gap recurs all but exactly: a clock among other events of its type."""
        gaps, apart = self.gaps.longs, 2 + size // 12
        for i in range(size - apart):
            if gaps[i + apart] - gaps[i] + 0.5 <= SAME_GAP * gaps[i]:
                return True
        return False


class Clocks:
    def __init__(self, pause: int) -> None:
        self.pause = pause  # a schedule's period is longer
        self.cause, self.effect = Rhythm(), Rhythm()
        self.lags, self.moves = Block(8 * SAMPLE), Block(8 * SAMPLE)

    def relation(self, times: Block, cause: int, causes: int, effect: int, effects: int) -> int:
        """How `times[cause:causes]` stand to `times[effect:effects]`."""
        if (
            min(causes - cause, effects - effect) < FEWEST_TICKS
            or not self.cause.is_clock(times, cause, causes)
            or not self.effect.is_clock(times, effect, effects)
        ):
            return FREE
        stride = _stride(effects - effect - 1)
        size, net, travel = (effects - effect - 1) // stride, 0, 0
        for i in range(size):
            place = effect + _sampled(i, stride)
            self.lags.longs[i] = _since(times, cause, causes, place)
            move = _since(times, cause, causes, place + 1) - self.lags.longs[i]
            self.moves.longs[i] = abs(move)
            net, travel = net + move, travel + abs(move)
        if self._inherited(_median(self.moves, size), size):
            return FREE
        drifts = 2 * abs(net) > travel and abs(net) > size // 2
        return SCHEDULED if not drifts and self._scheduled(size) else LOCKED

    def outpaces(self, times: Block, first: int, stop: int) -> bool:
        """Whether a series is a heartbeat, faster than the effect that `relation` last saw."""
        ticks = stop - first >= FEWEST_TICKS and self.cause.is_clock(times, first, stop)
        return ticks and self.cause.unbroken and 3 * self.cause.period < 2 * self.effect.period

    def _inherited(self, move: int, size: int) -> bool:
        if (
            self._same_period()
            and (move + 0.5) * (INHERITED / 2 + DOUBT / size) < self.effect.jitter
        ):
            return True
        return INHERITED * move < min(self.cause.jitter, self.effect.jitter)

    def _scheduled(self, size: int) -> bool:
        faster = self.cause if self.cause.period <= self.effect.period else self.effect
        lag = _median(self.lags, size)
        if not self._same_period():
            if faster.unbroken:
                return False  # a heartbeat, whose period divides the other's
            lag = self.lags.longs[size - 1 - size // 16]  # then the effect must never come alone
        jitter = min(self.cause.jitter, self.effect.jitter)
        period = faster.period
        return period > self.pause and lag <= PROMPT * period and jitter <= PUNCTUAL * period

    def _same_period(self) -> bool:
        return abs(self.cause.period - self.effect.period) <= SAME_PERIOD * self.cause.period


def _since(times: Block, first: int, stop: int, place: int) -> int:
    """From the latest of `times[first:stop]` to `times[place]`."""
    latest = max(first, seek(times, first, stop, times.longs[place]) - 1)
    return abs(times.longs[place] - times.longs[latest])


def _stride(gaps: int) -> int:
    """A power of two, so that the sample of a growing series seldom changes, nor the verdict."""
    stride = 1
    while gaps > SAMPLE * stride:
        stride *= 2
    return stride


def _sampled(i: int, stride: int) -> int:
    """A place in the i-th stride. It varies, so as not to fall in step with a pattern."""
    return i * stride + (i * i * 31 // 7) % stride


def _median(values: Block, size: int) -> int:
    """Sort a few values in place, and give the middle one."""
    for i in range(1, size):
        value, place = values.longs[i], i
        while place > 0 and values.longs[place - 1] > value:
            values.longs[place] = values.longs[place - 1]
            place -= 1
        values.longs[place] = value
    return values.longs[size // 2]
