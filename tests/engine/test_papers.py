"""The worked examples of the two papers, as corrected in docs/episodes.md."""

import gzip
from itertools import combinations

import pytest

from foreshock import Miner
from tests.data import DATA, needs_data
from tests.engine.views import mined, name, supports

SFET = "B C A B A B"
EMDO = "ab cd ade abc a ce bd"


def emdo(rules):
    settings = {"span": None, "min_support": 3, "max_length": None, "min_confidence": 0.5}
    return mined(EMDO, episodes="parallel", rules=rules, **settings).findings()


def test_sfet_example():
    miner = mined(SFET, episodes="serial", span=None, min_support=2, max_length=None, rules="all")
    assert supports(miner.findings()) == {"A": 2, "B": 3, "AB": 2, "BA": 2, "BB": 2, "BAB": 2}
    rules = {"A>B": 2, "B>A": 2, "B>B": 2, "B>AB": 2, "BA>B": 2}
    assert supports(miner.findings(), "rule") == rules


def test_sfet_occurrences_that_the_paper_misprints():
    miner = mined(SFET, episodes="serial", span=None, min_support=1, rules="all", min_confidence=0)
    rules = {name(each)[2:]: each for each in miner.findings() if each["kind"] == "rule"}
    for first, start in (("B", 1), ("A", 3)):
        rule = rules[(first,), ("B", "B")]
        assert rule["last_seen"] == ["1970-01-01T00:00:06.000Z"]
        assert rule["lead_time_ms"]["p50"] == (6 - start) * 1000


def test_emdo_table_1():
    subsets = ["".join(each) for size in (1, 2, 3, 4) for each in combinations("abcd", size)]
    assert supports(emdo("none")) == dict.fromkeys(subsets, 3) | {"a": 4}


def test_emdo_table_2():
    table = dict.fromkeys(["a>d", "a>cd", "a>bcd", "a>abcd", "a>bc", "a>abc", "a>b", "a>ab"], 0.5)
    table |= dict.fromkeys(["a>c", "a>a"], 0.75)
    table |= dict.fromkeys(["ad>d", "ad>cd", "ad>bcd", "ad>abcd"], 2 / 3)
    found = {
        "".join(rule["antecedent"]) + ">" + "".join(rule["consequent"]): rule["confidence"]
        for rule in emdo("all")
        if rule["kind"] == "rule"
    }
    assert len(table) == 14
    assert {rule: found[rule] for rule in table} == table


def test_emdo_pruning_loses_nine_rules():
    every, pruned = supports(emdo("all"), "rule"), supports(emdo("pruned"), "rule")
    assert (len(every), len(pruned)) == (222, 213)
    assert pruned.items() <= every.items()
    assert "b>abd" in every.keys() - pruned.keys()


@needs_data
@pytest.mark.large
def test_fruithut():
    with gzip.open(DATA / "emdo" / "fruithut.txt.gz", "rt", errors="replace") as file:
        lines = file.read().splitlines()
    names = dict(line.strip().split("=", 2)[1:] for line in lines if line.startswith("@ITEM"))
    baskets = [line.split() for line in lines if not line.startswith("@")]
    banana, lettuce = "Banana Cavendish", "Lettuce Iceberg"
    tomatoes, cucumber = "Field Tomatoes", "Cucumber Lebanese"
    apples_and_zucchini = ("Apples Pink Lady", "Zucchini green")
    # Other items change none of these figures, and would add many rules.
    others = set(names.values()) - {banana, lettuce, tomatoes, cucumber, *apples_and_zucchini}
    miner = Miner(episodes="parallel", span=None, min_support=7000, rules="all")
    miner.add_many(
        ("", names[item], number)
        for number, basket in enumerate(baskets)
        for item in basket
        if names[item] not in others
    )
    found = {name(each)[2:]: each for each in miner.findings()}
    assert found[(banana, lettuce),]["support"] == 8988
    assert found[(banana, tomatoes),]["support"] == 20_297
    assert found[(banana, cucumber, tomatoes),]["support"] == 10_505
    assert round(found[(banana, cucumber), (lettuce,)]["confidence"], 4) == 0.8545
    assert round(found[(lettuce,), apples_and_zucchini]["confidence"], 4) == 0.8636
