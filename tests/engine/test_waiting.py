"""Whose rules are reviewed first."""

from foreshock import Miner
from foreshock.forest import Forest


def cascades(forest, key, hours, kinds="ab"):
    times = [3_600_000 * hour + 1000 * step for hour in hours for step in range(2)]
    forest.add([key] * len(times), list(kinds) * len(hours), times)


def busy_forest():
    """Ten long histories, each with a little that is new."""
    forest = Forest(Miner(episodes="serial", rules="all").settings, report_episodes=False)
    for hours in (range(200), [200]):
        forest.review()
        for key in "0123456789":
            cascades(forest, key, hours)
        forest.count()
    return forest


def test_a_key_with_news_goes_ahead_of_those_with_more_of_the_same():
    forest = busy_forest()
    cascades(forest, "9", range(201, 206), kinds="xy")
    forest.count()
    [rule] = forest.review(most=1, in_turn=False)
    assert (rule.key, rule.antecedent) == ("9", ["x"])


def test_keys_with_news_do_not_starve_the_rest():
    forest = busy_forest()
    for key in range(10, 100):
        cascades(forest, str(key), range(5))
        forest.count()
        forest.review(most=2 if key % 2 else 1, in_turn=False)
    assert not any(forest.store.keys[key].unreviewed for key in "0123456789")


def test_single_adds_to_a_long_history_are_judged_once_they_matter():
    miner = Miner(episodes="serial")
    miner.add_many(("k", "beat", 997 * i) for i in range(10_001))
    miner.changes()
    told = []
    for i in range(8):
        for kind, lag in (("a", 0), ("b", 20)):
            miner.add("k", kind, 70_001 * i * (i + 3) + 100 + lag)
            told += [each["consequent"] for each in miner.changes() if each["kind"] == "rule"]
    assert told == [["b"]]
