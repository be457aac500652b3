"""A precursor: that one type is followed by the onset of another, within a window, in order."""

from math import exp

from foreshock.onsets.contrast import Contrast
from foreshock.onsets.lags import divergence
from foreshock.onsets.thresholds import LEAST_HITS, LIFT, WARNING_BAR
from foreshock.onsets.timeline import Population
from foreshock.vectors import Ints, Longs

# A trial counts this much less for each type by which its company differs from the present one.
LIKENESS = 0.25
# What the figure for like company weighs, in trials, against those in the very same.
LIKE_TRIALS = 2.0


class Precursor:
    """Its trials and hits are kept by company: the types that were active at the trial."""

    def __init__(
        self, effect: str, is_neighbour: bool, earliest_ms: int, latest_ms: int, is_wide: bool
    ) -> None:
        self.effect = effect
        self.is_neighbour = is_neighbour
        self.earliest_ms = earliest_ms
        self.latest_ms = latest_ms
        self.companies, self.trials, self.hits = Longs(), Ints(), Ints()
        self.share = 0.0
        self.is_wide = is_wide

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
        """The share of hits in the same company, drawn toward that in like company, and in any."""
        hits, trials, same_hits, same_trials = self.share / 2, 0.5, 0, 0
        for row in range(self.companies.size):
            weight = likeness(company, self.companies.at[row])
            hits += weight * self.hits.at[row]
            trials += weight * self.trials.at[row]
            if self.companies.at[row] == company:
                same_hits, same_trials = self.hits.at[row], self.trials.at[row]
        return (same_hits + LIKE_TRIALS * hits / trials) / (same_trials + LIKE_TRIALS)


def likeness(one: int, other: int) -> float:
    differing, weight = one ^ other, 1.0
    while differing and weight > 1e-3:
        differing &= differing - 1
        weight *= LIKENESS
    return weight


def fit_precursors(
    ahead: Contrast,
    behind: Contrast,
    population: Population,
    effect: str,
    is_neighbour: bool,
    now: int,
) -> list[Precursor]:
    """None, one with a tight window, or that and one that also waits for the stragglers."""
    if ahead.count(now) < LEAST_HITS or not ahead.stands_out(WARNING_BAR):
        return []
    behind.count(now)
    if not _is_ordered(_order(ahead, behind), population):
        return []
    earliest_ms, latest_ms = ahead.bounds()
    found = [_counted(Precursor(effect, is_neighbour, earliest_ms, latest_ms, False), ahead)]
    widest = _widest(ahead)
    widest_ms = min(ahead.lead_ms, int(ahead.lags.edge(widest + 1)))
    if widest > ahead.last and widest_ms > latest_ms:
        found.append(_counted(Precursor(effect, is_neighbour, earliest_ms, widest_ms, True), ahead))
    return found


def _widest(ahead: Contrast) -> int:
    """The last bin up to which the stragglers outdo the effect's own rate, and all beat chance."""
    lags, first, widest = ahead.lags, ahead.last + 1, ahead.last
    for last in range(first, ahead.bins):
        if lags.share(0, last) < LIFT * ahead.chance(0, last):
            break
        is_unusual = lags.share(first, last) > LIFT * ahead.by_rate(first, last)
        if is_unusual and lags.distinct_hits(first, last) >= LEAST_HITS:
            widest = last
    return widest


def _is_ordered(evidence: float, population: Population) -> bool:
    """Where many links have shown a clear order, the next needs less to be likelier so than not."""
    odds = population.ordered / (population.tested - population.ordered + 1)
    population.tested += 1
    population.ordered += evidence >= WARNING_BAR
    return evidence >= WARNING_BAR or odds * exp(evidence) >= 1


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
            fair = (1 - lags.edge(first) / lags.edge(last + 1)) / 2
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
