"""How the parts of a finding read, and the order they come in, for every format."""

from collections.abc import Iterable

from foreshock.records import Finding
from foreshock.sentences import duration_in_words

JOINERS = {"serial": " → ", "parallel": " + "}


def place(finding: Finding) -> str:
    """The key or pool that a finding was counted on."""
    if finding["key"] is None:
        return f"pool {finding['pool']}"
    pool = finding.get("pool")
    return f"{finding['key']} in {pool}" if pool else str(finding["key"])


def pattern(finding: Finding) -> str:
    """`a → b ⇒ c` for a serial rule, `a + b ⇒ c` for a parallel one; an episode has no `⇒`."""
    join = JOINERS[finding["order"]].join
    if finding["kind"] == "episode":
        return join(finding["events"])
    return f"{join(finding['antecedent'])} ⇒ {join(finding['consequent'])}"


def percent(share: float) -> str:
    """Rounded, but never up to 100% or down to 0%."""
    if 0 < share < 0.01:
        return "<1%"
    return f"{min(share, 0.99) if share < 1 else share:.0%}"


def lift(finding: Finding) -> str:
    times = finding["lift"]
    return f"{times:,.0f}" if times >= 10 else f"{times:.1f}"


def median_lead_time(rule: Finding) -> str:
    return duration_in_words(rule["lead_time_ms"]["p50"])


def lead_time(rule: Finding) -> str:
    """The median, then the range from the 10th to the 90th percentile."""
    early, typical, late = (
        duration_in_words(rule["lead_time_ms"][p]) for p in ("p10", "p50", "p90")
    )
    return typical if early == late else f"{typical} ({early} to {late})"


def ranked_rules(findings: Iterable[Finding]) -> list[Finding]:
    """Strongest first. Confidence is discounted for few tries, so 5 of 5 is below 95 of 100."""
    rules = [finding for finding in findings if finding["kind"] == "rule"]
    return sorted(rules, key=lambda r: (-r["support"] / (r["antecedent_support"] + 2), r["id"]))


def ranked_episodes(findings: Iterable[Finding]) -> list[Finding]:
    """Most frequent first, but those of a single type last: they say the least."""
    episodes = [finding for finding in findings if finding["kind"] == "episode"]
    return sorted(episodes, key=lambda e: (len(set(e["events"])) == 1, -e["support"], e["id"]))
