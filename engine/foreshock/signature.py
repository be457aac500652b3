"""What names a rule inside the engine, where types are numbers."""

from typing import NamedTuple

Episode = tuple[int, ...]


class Rule(NamedTuple):
    """The sides of a serial rule are in order of time, those of a parallel rule in order of id."""

    order: str
    antecedent: Episode
    consequent: Episode


# The same with the types' names, which outlast their numbers. Parallel names are sorted.
Names = tuple[str, ...]
NamedRule = tuple[str, Names, Names]
