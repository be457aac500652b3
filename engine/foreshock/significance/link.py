"""What the compiled modules measure, as plain records."""

from typing import NamedTuple


class Link(NamedTuple):
    """Lags are in ticks. Evidence is a log likelihood ratio: 2.3 more is ten times the odds."""

    cause: int
    effect: int
    latest: bool  # whether lags run from the cause's latest event, or from its runs' starts
    shortest: int  # the window of lags with the most evidence
    longest: int
    hits: int  # lags in the window
    chance: float  # how many the keys' own rates give
    reverse: int  # how many the reverse order gives
    incidents: int
    rate_evidence: float
    order_evidence: float
    isolated: bool  # whether the two meet by more than chance only in the window
    clocked: int  # runs of the effect that were left out as ticks of a clock


class Shape(NamedTuple):
    """All the lags at which a link's effect stands out."""

    link: Link
    cuts: tuple[int, ...]  # where steps of like density start, and then where the last has ended
    chance: float  # how many of those lags the keys' own rates give


class Trials(NamedTuple):
    """The trials of one cause that had the same company."""

    causes: tuple[int, ...]  # those that were there, itself included, in order of time
    tied: bool  # whether two came at once, and so in no order
    runs: int
    hits: int
