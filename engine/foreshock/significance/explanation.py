"""Says in plain words why one type does or does not lead to another."""

from math import ceil

from foreshock.sentences import duration_in_words
from foreshock.significance.effect import Effect
from foreshock.significance.link import Link


def explain(effect: Effect, cause: int) -> list[str]:
    pairs, line = effect.pairs, effect.pairs.timeline
    first, second = pairs.names[cause], pairs.names[effect.kind]
    if cause == effect.kind:
        return [f"Failed: {first} is on both sides, and that a type repeats is nothing new."]
    lines = [
        f"Quick repeats count once: {first} has {line.runs(cause):,} runs, "
        f"and {second} has {line.runs(effect.kind):,}."
    ]
    link = pairs.link(cause, effect.kind)
    if link.clocked and not link.hits:
        return [*lines, "Failed: both come at steady intervals, so their lag may be their clocks'."]
    if not link.hits:
        return [*lines, f"Failed: no run of {second} starts within the span after {first}."]
    tests = _chance_tests(effect, link)
    if all(passed for passed, _ in tests):
        tests += _novelty_tests(effect, link)
    low, high = (duration_in_words(lag * line.tick_ms) for lag in (link.shortest, link.longest))
    lines.append(f"In the best window, {low} to {high}, {second} follows {link.hits:,} times.")
    if link.clocked:
        lines.append(f"Left out: {link.clocked:,} runs on keys where both types are periodic.")
    return lines + [f"{'Passed' if passed else 'Failed'}: {text}." for passed, text in tests]


def _chance_tests(effect: Effect, link: Link) -> list[tuple[bool, str]]:
    incidents, rate, order, hits = effect.pairs.bars(link, 1.0)
    return [
        (
            link.incidents >= incidents,
            f"separate incidents. It has {link.incidents:,}, and needs {incidents}",
        ),
        (
            link.rate_evidence >= rate,
            f"more than chance. The types' own rates give {link.chance:,.2f}: "
            f"evidence {link.rate_evidence:.1f}, and it needs {rate:.1f}",
        ),
        (
            link.order_evidence >= order,
            f"an order. The reverse order gives {link.reverse:,}: "
            f"evidence {link.order_evidence:.1f}, and it needs {order:.1f}",
        ),
        (
            link.hits >= hits,
            f"a clear margin over the reverse order. It has {link.hits:,}, "
            f"and needs {max(1, ceil(hits)):,}",
        ),
    ]


def _novelty_tests(effect: Effect, link: Link) -> list[tuple[bool, str]]:
    names = effect.pairs.names
    if effect.pairs.outweighed(link, 1.0):
        return [(False, "the stronger direction. The opposite rule has more evidence")]
    if link not in effect.links:
        return [(False, "the first screen. Other causes stand out more, or it is too faint")]
    if joint := effect.replacing(link.cause, 1.0):
        partners = sorted({names[c] for each in joint for c in each.causes if c != link.cause})
        return [(False, f"enough alone. The effect follows only with {', '.join(partners)}")]
    if not effect.valid(effect.single(link.cause)):
        return [(False, "a valid rule. It is below min-support or min-confidence")]
    rivals = ", ".join(sorted(names[rival.cause] for rival in effect.rivals(link.cause)))
    if link not in effect.direct:
        return [(False, f"something new. It is explained by {rivals}, and adds too little")]
    return [
        (True, f"something new. It adds to {rivals}" if rivals else "no other cause explains it")
    ]
