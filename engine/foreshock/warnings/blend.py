"""Joins the estimates of a forecast into one honest probability, by online logistic regression.

    log odds = bias + w1 usual + w2 here + w3 here_alike

Where keys are alike, the pool's figure should lead, and where each has its habits, the key's own.
So the weights are not fixed: when a forecast's window has passed, they take one step down the
gradient of its log loss. That also corrects for taking the best of several forecasts.
"""

from heapq import heappop, heappush

import cython

from foreshock.warnings.forecast import Forecast

if cython.compiled:
    from cython.cimports.libc.math import exp  # type: ignore
else:
    from math import exp

STEP = 0.01
W0 = 0.0, 0.9, 0.1, 0.3


class Blend:
    def __init__(self) -> None:
        self.bias, self.usual, self.here, self.here_alike = W0
        self.waiting: list[tuple[int, int, Forecast]] = []
        self.serial = 0

    def probability(self, forecast: Forecast) -> float:
        log_odds = self.bias + self.usual * forecast.usual + self.here * forecast.here
        return 1 / (1 + float(exp(-log_odds - self.here_alike * forecast.here_alike)))

    def follow(self, forecast: Forecast) -> None:
        """Learn from it once its window has passed. Hits wait too, or they would seem commoner."""
        self.serial += 1
        heappush(self.waiting, (forecast.until, self.serial, forecast))

    def learn(self, now: int) -> None:
        while self.waiting and self.waiting[0][0] < now:
            forecast = heappop(self.waiting)[2]
            step = STEP * (forecast.came() - self.probability(forecast))
            self.bias += step
            self.usual += step * forecast.usual
            self.here += step * forecast.here
            self.here_alike += step * forecast.here_alike
