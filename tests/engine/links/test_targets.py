"""The promised quality, on fewer keys than `python -m benchmarks.quality` uses."""

from random import Random
from statistics import mean

import pytest

from benchmarks.quality import planted, scores
from benchmarks.quality.noise import DAY, NOISES, moments, stamped
from foreshock import Miner
from tests.data import needs_data

pytestmark = pytest.mark.large


@pytest.mark.parametrize("noise", NOISES)
def test_noise_gives_at_most_one_rule_in_a_hundred_keys_even_live(noise):
    assert scores.false_alarms(noise, keys=10, growth=1).ever == 0


@pytest.mark.parametrize("cascade", planted.CASCADES)
def test_planted_rules_are_found_amid_noise(cascade):
    recall = scores.recall(planted.CASCADES[cascade], keys=40)
    assert recall.timed >= 38
    assert recall.crowded == recall.noisy == 0


def test_a_steady_cascade_seen_eight_times_is_found():
    assert scores.recall(planted.rare, keys=100, noises=None) == (100, 100, 100, 0, 0)


def test_a_rare_pair_is_found_on_a_key_at_its_budget():
    rng = Random(1)
    truth = planted.rare(rng, "UV")
    busy = [(f"noise{kind}", time) for kind in range(30) for time in moments(rng, 600, 7 * DAY)]
    miner = Miner()
    miner.add_many(stamped(rng, "key", truth.events + busy))
    assert set(scores.rules_of(miner)) == set(truth.lags)
    assert "shortened" in {notice.kind for notice in miner.notices()}


@pytest.mark.parametrize("noise", NOISES)
def test_a_cascade_seen_once_a_key_is_all_that_a_pool_finds(noise):
    rules, true = scores.fleet(noise, seed=0, noisy_keys=10)
    assert rules == true


@needs_data
def test_wireless_rules_match_the_published_graph():
    accuracy = scores.accuracy("telecom/wireless")
    assert accuracy.f1 >= 0.60
    assert accuracy.precision >= 0.70


@needs_data
def test_simulated_rules_match_the_published_graphs():
    assert mean(scores.accuracy(name).f1 for name in scores.SIMULATED) >= 0.75
