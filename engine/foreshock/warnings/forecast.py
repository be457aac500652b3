"""How likely a precursor's effect is this time, on this key.

There are three estimates: the precursor's share of hits in like company; the key's own record,
recent trials first; and the key's own record in like company. Each of the last two starts from
the precursor's figure, and leaves it as the key's trials add up. `Blend` joins them.
"""

import cython

from foreshock.onsets.runs import Runs
from foreshock.onsets.timeline import Timeline
from foreshock.warnings.precursor import Precursor, likeness

if cython.compiled:
    from cython.cimports.libc.math import log  # type: ignore
else:
    from math import log

# A key's trial counts this much less than the one after it, and those past the last few not at all.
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
        # In log odds: the first estimate, and what each of the others adds to it.
        self.usual = self.here = self.here_alike = 0.0
        self.own_hits = self.own_trials = 0

    def estimate(self, company: int, effect: Runs | None, quiet_ms: int) -> None:
        sign, usual = self.sign, self.precursor.share_in(company)
        hits, trials, like_hits, like_trials = self.precursor.share, 1.0, 0.3 * usual, 0.3
        weight, now = 1.0, sign.after(self.at - 1)
        for run in range(now - 1, max(0, now - RECENT) - 1, -1):
            outcome = self._outcome(sign.start(run), effect, quiet_ms)
            if outcome >= 0:
                like = weight * likeness(company, sign.mark(run))
                hits, trials = hits + weight * outcome, trials + weight
                like_hits, like_trials = like_hits + like * outcome, like_trials + like
                self.own_hits += outcome
                self.own_trials += 1
            weight *= FADING
        self.usual = log_odds(usual)
        self.here = log_odds(hits / trials) - log_odds(self.precursor.share)
        self.here_alike = log_odds(like_hits / like_trials) - self.usual

    def came(self) -> bool:
        run = self.effect.after(self.at)
        return run < self.effect.size and self.effect.start(run) <= self.until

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
