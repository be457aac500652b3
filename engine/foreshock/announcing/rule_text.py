"""Says a rule in plain words."""

from foreshock.history.subject import Subject
from foreshock.sentences import duration_in_words, list_in_words
from foreshock.settings import SERIAL
from foreshock.signature import NamedRule, Names


def sentence(place: str, name: NamedRule, support: int, out_of: int, lead_ms: int) -> str:
    """No number touches a type's name, as that may be a number too."""
    order, antecedent, consequent = name
    cause, effect = side_in_words(order, antecedent), side_in_words(order, consequent)
    verb = "are" if order != SERIAL and len(antecedent) > 1 else "is"
    times = "time" if support == 1 else "times"
    return (
        f"{place}{cause} {verb} followed by {effect.removesuffix(',')}, "
        f"typically {duration_in_words(lead_ms)} later: {support:,} {times} in {out_of:,}."
    )


def place_in_words(subject: Subject, keys: int) -> str:
    """How a sentence about a subject starts, such as `On sw1, `."""
    if subject.key is not None:
        return f"On {subject.key}, " if subject.key else ""
    across = "On 1 key" if keys == 1 else f"Across {keys:,} keys"
    return f"{across}, " if subject.pool == "all" else f"{across} of {subject.pool}, "


def side_in_words(order: str, names: Names) -> str:
    if order == SERIAL or len(names) == 1:
        return " then ".join(names)
    return f"{list_in_words(names)}, in any order,"
