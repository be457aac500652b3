"""Chooses, among the causes of one effect that beat chance, the rules that say something new."""

from collections.abc import Callable
from functools import cached_property

from foreshock.settings import PARALLEL, SERIAL, Settings
from foreshock.signature import Signature as Rule
from foreshock.significance.credit import Credit
from foreshock.significance.joint import MOST_CAUSES, Combination, Joint
from foreshock.significance.link import Link
from foreshock.significance.pairs import INCIDENTS, Pairs

# The evidence that a cause must add to the others. Steps fit lags only roughly, so a little of it
# grows with the hits.
WORTH = 8.0
WORTH_PER_HIT = 0.05
# A live rule stays while it passes bars this much lower, and gives way only to rivals that pass
# bars this much higher.
LENIENT = 0.45
DECISIVE = 1.5


class Effect:
    def __init__(
        self,
        kind: int,
        links: list[Link],
        pairs: Pairs,
        settings: Settings,
        valid: Callable[[Rule], bool],
    ) -> None:
        self.kind, self.pairs, self.settings, self.valid = kind, pairs, settings, valid
        self.links = links
        self.direct = self._share_credit(self.links)
        self.combinations = self._combine()
        self.singles = self._choose_singles()

    def rules(self) -> list[Rule]:
        joint = [rule for each in self.combinations for rule in self.forms(each)]
        return [self.single(link.cause) for link in self.singles] + joint

    def single(self, cause: int) -> Rule:
        return Rule(self.settings.orders[0], (cause,), (self.kind,))

    def forms(self, combination: Combination) -> list[Rule]:
        """The valid rules that state a combination, in the orders that are being mined."""
        orders, effect = self.settings.orders, (self.kind,)
        if PARALLEL in orders and not (combination.ordered and SERIAL in orders):
            rules = [Rule(PARALLEL, tuple(sorted(combination.causes)), effect)]
        elif combination.ordered:
            rules = [Rule(SERIAL, combination.causes, effect)]
        else:
            rules = [Rule(SERIAL, each, effect) for each in self.joint.orders(combination.causes)]
        return list(filter(self.valid, rules))

    def rivals(self, cause: int) -> list[Link]:
        return [link for link in self.direct if link.cause != cause]

    def explains(self, link: Link) -> bool:
        """Whether a live rule clearly adds nothing to other causes that are beyond doubt."""
        rivals = [each for each in self.rivals(link.cause) if self._holds(each, DECISIVE)]
        return link not in self._share_credit([link, *rivals], favourite=link)

    def replacing(self, cause: int, strictness: float) -> list[Combination]:
        """The combinations outside which a cause does not bring the effect, if there are such."""
        found = [
            each
            for each in self.combinations
            if cause in each.causes
            and self.joint.passes(each, strictness)
            and all(
                self._holds(link, strictness) for link in self.links if link.cause in each.causes
            )
        ]
        return found if found and not self.joint.suffices(cause, found, 1 / strictness) else []

    def joint_fault(self, rule: Rule, links: list[Link]) -> str | None:
        """Why a live rule with these links as its causes must go, if it must."""
        causes, orders = rule.antecedent, self.settings.orders
        if len(links) > MOST_CAUSES or any(set(causes) < set(c.causes) for c in self.combinations):
            return "superseded"
        joint = self._joint(links)
        seen = joint.orders(causes)
        if rule.order == SERIAL:
            if joint.order_matters(causes, LENIENT):
                return None if joint.passes(Combination(causes, True), LENIENT) else "no_gain"
            if PARALLEL in orders:
                return "no_order"
        elif seen and joint.order_matters(seen[0], 1 / LENIENT):
            if SERIAL in orders:
                return "superseded"
            if joint.passes(Combination(seen[0], True), LENIENT):
                return None
        return None if joint.passes(Combination(causes, False), LENIENT) else "no_gain"

    @cached_property
    def joint(self) -> Joint:
        return self._joint(self.links)

    def _joint(self, links: list[Link]) -> Joint:
        pairs = self.pairs
        links = sorted(links, key=lambda link: (-link.rate_evidence, pairs.names[link.cause]))
        return Joint(pairs.timeline, list(map(pairs.shape, links[:MOST_CAUSES])), INCIDENTS)

    def _credit(self, links: list[Link]) -> Credit:
        return Credit(self.pairs.timeline, list(map(self.pairs.shape, links)))

    def _distance(self, link: Link) -> tuple[int, str]:
        cuts = self.pairs.shape(link).cuts
        return cuts[(len(cuts) - 1) // 2] + cuts[len(cuts) // 2], self.pairs.names[link.cause]

    def _holds(self, link: Link, strictness: float) -> bool:
        return strictness <= 1 or self.pairs.fault(link, strictness) is None

    def _share_credit(self, links: list[Link], favourite: Link | None = None) -> list[Link]:
        """The causes worth their price, which is low for a favourite and high for its rivals."""
        if len(links) < 2:
            return links
        # The farthest go first, so that of two equal explanations the nearer one is left.
        links = sorted(links, key=self._distance, reverse=True)
        credit = self._credit(links)
        kept: list[Link] = []
        for place, link in enumerate(links):
            alone = not kept and place == len(links) - 1
            price = WORTH + WORTH_PER_HIT * link.hits
            if favourite:
                price *= LENIENT if link is favourite else DECISIVE
            if alone or not credit.drop(place, price):
                kept.append(link)
        return kept

    def _combine(self) -> list[Combination]:
        """Each combination needs a direct cause that no stronger one has used."""
        if len(self.links) < 2 or self.settings.longest < 3:
            return []
        unused = {link.cause for link in self.direct}
        chosen = []
        for each in self.joint.combinations(min(self.settings.longest - 1, MOST_CAUSES)):
            if unused.intersection(each.causes) and self.forms(each):
                chosen.append(each)
                unused.difference_update(each.causes)
        return chosen

    def _choose_singles(self) -> list[Link]:
        """A rule that is not valid is not reported, so it must not explain others away."""
        links = self.links
        while True:
            singles = [link for link in self.direct if not self.replacing(link.cause, 1.0)]
            invalid = [link for link in singles if not self.valid(self.single(link.cause))]
            if not invalid:
                return singles
            links = [link for link in links if link not in invalid]
            self.direct = self._share_credit(links)
