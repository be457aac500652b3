"""A precursor: that one type is followed by the onset of another, within a window, in order."""

from foreshock.onsets.contrast import Contrast
from foreshock.onsets.lags import divergence, edge_of
from foreshock.vectors import Ints, Longs

ORDER_BAR = 7
BAR = 8
LIFT = 2

# A trial counts this much less for each type by which its company differs from the present one.
LIKENESS = 0.3


class Precursor:
    """Its trials and hits are kept by company: the types that were active at the trial."""

    def __init__(self, effect: str, is_neighbour: bool, earliest_ms: int, latest_ms: int) -> None:
        self.effect = effect
        self.is_neighbour = is_neighbour
        self.earliest_ms = earliest_ms
        self.latest_ms = latest_ms
        self.companies, self.trials, self.hits = Longs(), Ints(), Ints()
        self.share = 0.0

    def add(self, company: int, trials: int, hits: int) -> None:
        self.companies.append(company)
        self.trials.append(trials)
        self.hits.append(hits)

    def close(self) -> None:
        """One miss is assumed, so that a few hits in as many trials are not yet a certainty."""
        hits, trials = self.counts(0)
        self.share = hits / (trials + 1)

    def counts(self, flags: int) -> tuple[int, int]:
        """The hits and the trials whose company held these types."""
        hits = trials = 0
        for row in range(self.companies.size):
            if self.companies.at[row] & flags == flags:
                hits += self.hits.at[row]
                trials += self.trials.at[row]
        return hits, trials

    def share_in(self, company: int) -> float:
        """The share of hits among trials in like company, drawn toward the share among all."""
        hits, trials = self.share / 2, 0.5
        for row in range(self.companies.size):
            weight = likeness(company, self.companies.at[row])
            hits += weight * self.hits.at[row]
            trials += weight * self.trials.at[row]
        return hits / trials


def likeness(one: int, other: int) -> float:
    differing, weight = one ^ other, 1.0
    while differing and weight > 1e-3:
        differing &= differing - 1
        weight *= LIKENESS
    return weight


def fit_precursor(
    ahead: Contrast, behind: Contrast, effect: str, is_neighbour: bool, least_hits: int, now: int
) -> Precursor | None:
    if ahead.count(now) < least_hits or not ahead.stands_out(least_hits, BAR):
        return None
    if ahead.lags.share(0, ahead.last) < LIFT * ahead.chance(0, ahead.last):
        return None
    behind.count(now)
    if _order(ahead, behind) < ORDER_BAR:
        return None
    earliest_ms, latest_ms = ahead.bounds()
    return _counted(Precursor(effect, is_neighbour, earliest_ms, latest_ms), ahead)


def _order(ahead: Contrast, behind: Contrast) -> float:
    """The evidence that the effect comes after the trials, and not merely with them.

    If two types only fire together, their lags are symmetric and thin out with distance. Of those
    within `most` on either side, at most `(most - least) / 2 most` then lie from `least` to `most`.
    """
    lags, last, best = ahead.lags, ahead.last, 0.0
    near = lags.distinct_hits(0, last) + behind.lags.distinct_hits(0, last) - behind.lags.ties
    for first in range(last + 1):
        if first == 0 or lags.hits(first, first):
            share = lags.distinct_hits(first, last) / near
            fair = (1 - edge_of(first) / edge_of(last + 1)) / 2
            if share > fair:
                best = max(best, near * divergence(share, fair))
    return best


def _counted(precursor: Precursor, ahead: Contrast) -> Precursor:
    trials = ahead.trials
    rows: dict[int, int] = {}
    for trial in range(trials.size):
        time, company = trials.times.at[trial], trials.companies.at[trial]
        lag = ahead.lag(trial, time)
        is_hit = 0 <= lag <= precursor.latest_ms
        if is_hit or (lag >= 0 and ahead.view(trial, time) > precursor.latest_ms):
            row = rows.setdefault(company, precursor.companies.size)
            if row == precursor.companies.size:
                precursor.add(company, 0, 0)
            precursor.trials.at[row] += 1
            precursor.hits.at[row] += is_hit
    precursor.close()
    return precursor
