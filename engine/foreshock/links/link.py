"""One fitted link, and the tests that it must pass."""

from collections import Counter
from collections.abc import Iterator
from math import log
from typing import NamedTuple

from foreshock.links.ledger import Ledger
from foreshock.links.lines import Cause
from foreshock.links.meetings import Lead, Meeting
from foreshock.links.precedence import Precedence
from foreshock.links.screen import Pair
from foreshock.links.thresholds import ORDER, SEARCH, WEB
from foreshock.links.trials import Controls, Hits
from foreshock.links.window import Profile, cell_for


class Link(NamedTuple):
    """The effect follows by `first_ms` to `last_ms`. A negative effect is on a neighbour."""

    cause: Cause
    effect: int
    first_ms: int
    last_ms: int
    grain_ms: int
    profile: Profile
    # The onsets of the effect in the window.
    onsets: int

    def hits(self, ledger: Ledger) -> Hits:
        return ledger.ask(Hits, *self[:4])


class Tested(NamedTuple):
    """A link between two types, with its evidence."""

    link: Link
    over_rates: float
    over_schedules: float
    order: float


def fit(ledger: Ledger, cause: Cause, effect: int, first_ms: int, last_ms: int, grain: int) -> Link:
    """The link whose window overlaps these lags."""
    profile = ledger.ask(Profile, cause, effect, cell_for(last_ms, grain), ledger.settings.lead_ms)
    first, last, onsets = profile.window(first_ms, last_ms, ledger.screen.length_ms)
    return Link(cause, effect, first, last, grain, profile, onsets)


class Links:
    """The links between a subject's types that pass the tests of chance and order.

    The bar for an order rises with the number of types that meet the two, since any pair of them
    might have looked ordered. It falls with the links that those types already have, since types
    that keep order with others are no storm. So links are let in by rounds, the surest first.
    """

    def __init__(self, ledger: Ledger) -> None:
        self.ledger = ledger
        self.passed: dict[Pair, Link] = {}
        self.partners = Counter(type_id for pair in ledger.screen.meetings for type_id in pair)
        # For each type, the ends of links at it, and those at it or at its partners.
        self.linked: Counter[int] = Counter()
        self.nearby: Counter[int] = Counter()
        self._tested: dict[tuple[Pair, Lead], Tested] = {}
        waiting = list(self._candidates())
        while found := self._round(waiting):
            self.passed |= found
            self.linked.update(type_id for pair in found for type_id in pair)
            self.nearby = self.linked.copy()
            for one, other in ledger.screen.meetings:
                self.nearby[one] += self.linked[other]
                self.nearby[other] += self.linked[one]

    def meeting(self, pair: Pair) -> Meeting | None:
        return self.ledger.screen.meetings.get(pair if pair[1] < 0 else (min(pair), max(pair)))

    def order_bar(self, pair: Pair) -> float:
        partners = max(1, self.partners[pair[0]], self.partners[pair[1]])
        others = max(self.nearby[pair[0]], self.nearby[pair[1]]) / 2 - (pair in self.passed)
        return max(1, ORDER + 1.5 * log(partners * (partners + 1) / 2) - WEB * others)

    def schedule_bar(self, pair: Pair) -> float:
        """A type's other links say nothing about whether it keeps to a schedule."""
        return max(ORDER, self.order_bar(pair))

    def holding(self, pair: Pair, strictness: float) -> Link | None:
        """The link, if it passes this share of each bar."""
        return self.passed.get(pair) or self._passing(pair, strictness)

    def fault(self, tested: Tested, pair: Pair, strictness: float) -> str | None:
        if tested.over_rates < strictness * self.ledger.chance_bar:
            return "chance"
        if tested.order < strictness * self.order_bar(pair):
            return "no_order"
        return "schedule" if tested.over_schedules < strictness * self.schedule_bar(pair) else None

    def tests(self, pair: Pair, least: float) -> Iterator[Tested]:
        """Of the pair's leads that have this much evidence."""
        for lead in self._leads(pair):
            if lead.evidence >= least:
                if (pair, lead) not in self._tested:
                    self._tested[pair, lead] = self._test(pair, lead)
                yield self._tested[pair, lead]

    def _candidates(self) -> Iterator[tuple[Pair, float]]:
        """Each ordered pair that has a lead, with the most evidence that its leads promise."""
        for (one, other), meeting in self.ledger.screen.meetings.items():
            if one == ~other:
                yield (one, other), meeting.together
            if meeting.ahead:
                yield (one, other), max(meeting.ahead).evidence
            if meeting.behind and other >= 0:
                yield (other, one), max(meeting.behind).evidence

    def _round(self, waiting: list[tuple[Pair, float]]) -> dict[Pair, Link]:
        return {
            pair: link
            for pair, promise in waiting
            if pair not in self.passed
            and promise >= self.order_bar(pair)
            and (link := self._passing(pair, 1))
        }

    def _passing(self, pair: Pair, strictness: float) -> Link | None:
        tests = self.tests(pair, strictness * self.order_bar(pair))
        return next((each.link for each in tests if not self.fault(each, pair, strictness)), None)

    def _leads(self, pair: Pair) -> tuple[Lead, ...]:
        meeting = self.meeting(pair)
        if meeting is None:
            return ()
        if pair[0] == ~pair[1]:
            # A type that spreads comes before itself as often as after, so it shows no order.
            within = meeting.within_ms
            return (Lead(meeting.together, 1, within, False),) if within else ()
        return meeting.ahead if pair[1] < 0 or pair[0] < pair[1] else meeting.behind

    def _test(self, pair: Pair, lead: Lead) -> Tested:
        ledger, meeting, length = self.ledger, self.meeting(pair), self.ledger.screen.length_ms
        assert meeting is not None
        # Nearest events may lie anywhere in a run, and a trial is timed at its start.
        last = lead.last_ms + (0 if lead.by_onsets else 2 * ledger.census.run_ms(pair[0]))
        link = fit(ledger, *pair, lead.first_ms, last, meeting.grain_ms)
        controls = ledger.ask(Controls, *link[:4])
        order = self._order(link, controls) if lead.by_onsets else lead.evidence
        return Tested(link, controls.over_rates(length), controls.over_schedules(length), order)

    def _order(self, link: Link, controls: Controls) -> float:
        """Lags between onsets come in clumps, so their histogram only says where to look."""
        steady = min(controls.over_nearer() - SEARCH, controls.over_mirror() + SEARCH)
        if link.effect < 0:
            # Spells would cost each leaf as much as its hub's history is long.
            return max(0.0, steady - SEARCH)
        return max(0.0, max(steady, self.ledger.ask(Precedence, *link[:4]).evidence()) - SEARCH)
