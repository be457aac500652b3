"""Says a rule in plain words."""

from foreshock.rules.evidence import Evidence
from foreshock.sentences import duration_in_words, list_in_words
from foreshock.settings import SERIAL
from foreshock.signature import NamedRule, Names


def sentence(key: str | None, pool: str | None, name: NamedRule, evidence: Evidence) -> str:
    order, antecedent, consequent = name
    cause, effect = _side(order, antecedent), _side(order, consequent)
    verb = "are" if order != SERIAL and len(antecedent) > 1 else "is"
    times = "time" if evidence.support == 1 else "times"
    return (
        f"{_place(key, pool, evidence.keys)}{cause} {verb} followed by {effect} "
        f"{evidence.support:,} {times} in {evidence.antecedent_support:,}, "
        f"typically {duration_in_words(evidence.p50_ms)} later."
    )


def _place(key: str | None, pool: str | None, keys: int) -> str:
    if key is not None:
        return f"On {key}, " if key else ""
    across = "On 1 key" if keys == 1 else f"Across {keys:,} keys"
    return f"{across}, " if pool == "all" else f"{across} of {pool}, "


def _side(order: str, names: Names) -> str:
    if order == SERIAL or len(names) == 1:
        return " then ".join(names)
    return f"{list_in_words(names)}, in any order,"
