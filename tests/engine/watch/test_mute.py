import pytest

from foreshock import Miner, SettingError
from foreshock.mute import Mute


@pytest.mark.parametrize(
    ("pattern", "key", "causes", "effect", "covered"),
    [
        ("fan_* => psu", "sw1", ["fan_fail"], "psu", True),
        ("fan_* => psu", None, ["hot", "fan_fail"], "psu", True),
        ("fan_* => psu", "sw1", ["psu"], "fan_fail", False),
        ("sw1: a => b", "sw1", ["a"], "b", True),
        ("sw1:a=>b", "sw1", ["a"], "b", True),
        ("sw1: a => b", "sw2", ["a"], "b", False),
        ("sw1: a => b", None, ["a"], "b", False),
        ("db:9100: disk:full => *", "db:9100", ["disk:full"], "down", True),
        ("disk:full => *", "any", ["disk:full"], "down", True),
        ("fan[2] => b", "sw1", ["fan[2]"], "b", True),
    ],
)
def test_a_pattern_covers_what_it_names(pattern, key, causes, effect, covered):
    assert Mute([pattern]).covers(key, causes, effect) == covered


def test_a_group_is_covered_either_way_round():
    mute = Mute(["b => a"])
    assert mute.covers_group("sw1", ["a", "b", "c"])
    assert not mute.covers_group("sw1", ["a", "c"])


@pytest.mark.parametrize("pattern", ["a", "a =>", "=> b", "a -> b"])
def test_a_pattern_needs_both_sides(pattern):
    with pytest.raises(SettingError, match=r"mute: expected \[KEY:\] A => B"):
        Miner(mute=pattern)
