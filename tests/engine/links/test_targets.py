"""The promised quality, on fewer keys than `python -m benchmarks.quality` uses."""

from random import Random

import pytest

from benchmarks.quality import planted, scores
from benchmarks.quality.noise import DAY, GROUPED, NOISES, moments, stamped
from foreshock import Miner
from tests.data import needs_data

pytestmark = pytest.mark.large


@pytest.mark.parametrize("noise", NOISES)
def test_noise_gives_no_rule_even_live(noise):
    alarms = scores.false_alarms(noise, keys=6, growth=1)
    assert alarms.ever == 0
    assert noise in GROUPED or alarms.grouped == 0


@pytest.mark.parametrize("cascade", planted.CASCADES)
def test_planted_rules_are_found_with_their_figures(cascade):
    recall = scores.recall(planted.CASCADES[cascade], keys=12)
    assert min(recall.timed, recall.confident) >= 11
    assert recall.crowded == recall.noisy == 0


def test_a_steady_cascade_seen_eight_times_is_found():
    assert scores.recall(planted.rare, keys=50, noises=None) == (50, 50, 50, 0, 0)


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
    rules, true = scores.fleet(noise, seed=0, keys=100, noisy_keys=4)
    assert rules == true


@needs_data
@pytest.mark.parametrize(
    ("name", "topology", "f1", "precision"),
    [
        ("telecom/wireless", False, 0.58, 0.75),
        ("telecom-simulated/a", False, 0.95, 0),
        ("telecom-simulated/b", True, 0.90, 0),
        ("telecom-simulated/c", False, 0.95, 0),
        pytest.param("telecom-simulated/b", False, 0.70, 0, marks=pytest.mark.slow),
    ],
)
def test_pooled_rules_match_the_published_graph(name, topology, f1, precision):
    accuracy = scores.accuracy(name, topology)
    assert accuracy.f1 >= f1
    assert accuracy.precision >= precision
