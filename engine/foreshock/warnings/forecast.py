"""How likely a precursor's effect is this time, on this key.

Its estimates are in log odds. The first is the precursor's share of hits in like company. The rest
are what the key's own record adds to that: its recent trials, those of them in like company, and
the very last. Each starts from the precursor's figure, and leaves it as the key's trials add up.
"""

import cython

from foreshock.onsets.runs import Runs
from foreshock.onsets.timeline import Timeline
from foreshock.vectors import Doubles
from foreshock.warnings.precursor import Precursor, likeness

if cython.compiled:
    from cython.cimports.libc.math import log  # type: ignore
else:
    from math import log

# A key's trial counts this much less than the one after it, and those past the last few not at all.
# The places of the estimates. The bias is always 1.
BIAS, USUAL, HERE, HERE_ALIKE, LAST, ESTIMATES = 0, 1, 2, 3, 4, 5
FADING, RECENT = 0.93, 32


class Forecast:
    """That `effect`, on `target`, will have an onset after `at`, because of `sign` on `origin`."""

    def __init__(self, target: Timeline, at: int, until: int) -> None:
        self.target = target
        self.at = at
        self.until = until
        self.effect: Runs
        self.origin: Timeline
        self.sign: Runs
        self.precursor: Precursor
        self.probability = 0.0
        self.estimates = Doubles(ESTIMATES)
        self.own_hits = self.own_trials = 0

    def estimate(self, company: int, effect: Runs | None, quiet_ms: int) -> None:
        sign, usual = self.sign, self.precursor.share_in(company)
        hits, trials, like_hits, like_trials = self.precursor.share, 1.0, 0.3 * usual, 0.3
        estimates = self.estimates.at
        weight, now = 1.0, sign.after(self.at - 1)
        for run in range(now - 1, max(0, now - RECENT) - 1, -1):
            outcome = self._outcome(sign.start(run), effect, quiet_ms)
            if outcome >= 0:
                like = weight * likeness(company, sign.mark(run))
                hits, trials = hits + weight * outcome, trials + weight
                like_hits, like_trials = like_hits + like * outcome, like_trials + like
                if not self.own_trials:
                    estimates[LAST] = 2 * (outcome - self.precursor.share)
                self.own_hits += outcome
                self.own_trials += 1
            weight *= FADING
        estimates[BIAS], estimates[USUAL] = 1, log_odds(usual)
        estimates[HERE] = log_odds(hits / trials) - log_odds(self.precursor.share)
        estimates[HERE_ALIKE] = log_odds(like_hits / like_trials) - estimates[USUAL]

    def _outcome(self, time: int, effect: Runs | None, quiet_ms: int) -> int:
        """Of an earlier trial: 1 for a hit, 0 for a miss, and -1 if it tells nothing yet."""
        until = time + self.precursor.latest_ms
        if effect is not None:
            run = effect.after(time)
            if effect.covers(run - 1, time, quiet_ms) or not effect.knows(time):
                return -1
            if run < effect.size and effect.start(run) <= until:
                return 1
        return 0 if until < self.at else -1


def log_odds(probability: float) -> float:
    probability = min(max(probability, 0.001), 0.999)
    return float(log(probability / (1 - probability)))
