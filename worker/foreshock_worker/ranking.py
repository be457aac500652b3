"""Which rules come first, in a table and on the page."""

from foreshock.records import Finding


def strength(rule: Finding) -> float:
    """The share of trials that were hits beyond those that chance would give.

    Two more trials are counted as misses, which puts 95 of 100 above 5 of 5.
    """
    by_chance = rule["support"] / rule["lift"] if rule["lift"] else rule["support"]
    return float((rule["support"] - by_chance) / (rule["antecedent_support"] + 2))
