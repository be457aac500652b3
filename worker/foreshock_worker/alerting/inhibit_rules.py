"""Writes inhibitions as the `inhibit_rules` of Alertmanager's configuration.

A name passes through up to three languages: a regular expression, a matcher's quoted value and a
YAML string. It is escaped for each, so that it only ever matches itself.
"""

import re
from collections.abc import Iterable, Iterator, Sequence

from foreshock.records import Finding
from foreshock_worker.alerting.inhibiting import Inhibiting, Inhibition
from foreshock_worker.errors import counted
from foreshock_worker.output import wording

HEAD = (
    "# Written by `foreshock inhibit`. While a cause fires, its symptom on the same key notifies",
    "# no one, however severe it is. Delete each rule whose symptom must still page.",
)
MOST_CITED = 3
# Foreshock's alert on an incident has the name of its root, and is neither cause nor symptom.
NOT_OURS = 'source!="foreshock"'


def lines(inhibitions: Sequence[Inhibition], settings: Inhibiting) -> Iterator[str]:
    yield from HEAD
    yield "inhibit_rules:" if inhibitions else "inhibit_rules: []"
    for inhibition in inhibitions:
        for where, rules in _places(inhibition.rules, settings):
            yield ""
            yield from _evidence(rules)
            yield from _inhibit_rule(inhibition, where, settings)


def _places(
    rules: list[Finding], settings: Inhibiting
) -> Iterator[tuple[list[str], list[Finding]]]:
    """Matchers for where a link holds, with the rules that say so: pools, and then other keys."""
    pooled = [rule for rule in rules if rule["key"] is None]
    pools = {rule["pool"] for rule in pooled}
    # Alertmanager takes two alerts that both lack a label to be equal in it.
    has_a_key = f'{settings.key_label}!=""'
    if "all" in pools:
        yield [has_a_key], pooled
        return
    if pooled:
        yield [has_a_key, _matcher(str(settings.pool_label), pools)], pooled
    own = [rule for rule in rules if rule["key"] is not None and rule.get("pool") not in pools]
    for pool in dict.fromkeys(rule.get("pool") for rule in own):
        in_pool = [rule for rule in own if rule.get("pool") == pool]
        where = [_matcher(settings.key_label, {rule["key"] for rule in in_pool})]
        if pool and settings.pool_label:
            where.append(_matcher(settings.pool_label, [pool]))
        yield where, in_pool


def _evidence(rules: Sequence[Finding]) -> Iterator[str]:
    for rule in rules[:MOST_CITED]:
        yield f"  # {_visible(rule['text'])} Lift {wording.lift(rule)}."
    if len(rules) > MOST_CITED:
        yield f"  # And {counted(len(rules) - MOST_CITED, 'more rule')} like it."


def _inhibit_rule(inhibition: Inhibition, where: list[str], settings: Inhibiting) -> Iterator[str]:
    source = [_matcher(settings.type_label, [inhibition.cause]), NOT_OURS]
    target = [_matcher(settings.type_label, [inhibition.symptom]), *where, NOT_OURS]
    yield f"  - source_matchers: {_yaml_list(source)}"
    yield f"    target_matchers: {_yaml_list(target)}"
    yield f"    equal: {_yaml_list(filter(None, [settings.key_label, settings.pool_label]))}"


def _matcher(label: str, names: Iterable[str]) -> str:
    first, *others = ordered = sorted(names)
    operator, value = ("=~", "|".join(map(_literal, ordered))) if others else ("=", first)
    escaped = value.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
    return f'{label}{operator}"{escaped}"'


def _literal(name: str) -> str:
    """As Go's regexp.QuoteMeta. Python's re.escape escapes characters that Go would refuse."""
    return re.sub(r"[\\.+*?()|\[\]{}^$]", r"\\\g<0>", name)


def _yaml_list(items: Iterable[str]) -> str:
    return f"[{', '.join(map(_yaml_string, items))}]"


def _yaml_string(text: str) -> str:
    """Single quotes read best, and only double quotes can hold an escape."""
    if text.isprintable():
        return "'" + text.replace("'", "''") + "'"
    return '"' + _visible(text.replace("\\", "\\\\").replace('"', '\\"')) + '"'


def _visible(text: str) -> str:
    """YAML refuses many unprintable characters even in a comment. Its escapes are Python's."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)
