"""What names an episode or a rule inside the engine, where types are numbers."""

from typing import NamedTuple

TypeIds = tuple[int, ...]


class Signature(NamedTuple):
    """The sides of a serial rule are in order of time, those of a parallel rule in order of id."""

    order: str
    antecedent: TypeIds
    consequent: TypeIds


# The same with the types' names, which outlast their numbers. Parallel names are sorted.
Names = tuple[str, ...]
NamedRule = tuple[str, Names, Names]
