"""One property of the significant rules at a time, on small keys."""

from collections import Counter
from random import Random

import pytest

from benchmarks.quality import planted
from benchmarks.quality.noise import DAY, HOUR, NOISES, WEEK, flaps, moments, noise_types, stamped
from benchmarks.quality.scores import mined, named, rules_of, streamed
from foreshock import Miner


@pytest.fixture
def rng():
    return Random(4)


def short(name):
    """`AB>C` for a serial rule and `{AB}>C` for a parallel one."""
    order, causes, (effect,) = name
    return ("{}>{}" if order == "serial" else "{{{}}}>{}").format("".join(causes), effect)


def keyed(events, key="key"):
    return stamped(Random(0), key, events)


def found(events, **settings):
    return set(map(short, mined(keyed(events), **settings)))


def at(kind, times, lag=0):
    return [(kind, time + lag) for time in times]


def following(rng, kind, times, chance, low, high):
    return [(kind, time + rng.uniform(low, high)) for time in times if rng.random() < chance]


def failures(events, cause, effect):
    miner = Miner()
    miner.add_many(keyed(events))
    return "\n".join(line for line in miner.explain(cause, effect) if "Passed" not in line)


@pytest.mark.parametrize("gap", [3, 20, 60])
@pytest.mark.parametrize("background", [0, 30])
def test_one_outage_is_one_piece_of_evidence(rng, gap, background):
    outage = list(flaps(rng, DAY, 500, gap))
    others = at("A", moments(rng, background)) + at("B", moments(rng, background))
    assert found(at("A", outage) + at("B", outage, 1) + others) == set()


def test_many_outages_give_a_rule_in_the_right_direction(rng):
    times = [time for start in moments(rng, 20) for time in flaps(rng, start, 30, 20)]
    assert found(at("A", times) + at("B", times, 2)) == {"A>B"}


def test_a_stream_that_never_pauses_still_gives_rules(rng):
    times = moments(rng, 3000, DAY)
    assert found(at("A", times) + following(rng, "B", times, 0.4, 95, 105)) == {"A>B"}


@pytest.mark.parametrize("periods", [(60, 60), (60, 300), (300, HOUR), (HOUR, 1800), (3590, HOUR)])
def test_heartbeats_in_step_give_no_rule(periods):
    first, second = (range(0, 3 * DAY, period) for period in periods)
    assert found(at("A", first) + at("B", second, 20)) == set()


def test_jobs_on_one_schedule_give_no_rule():
    hours = range(0, DAY, HOUR)
    assert found(at("A", hours) + at("B", hours, 30)) == set()


def test_an_effect_that_follows_a_clocks_jitter_gives_a_rule(rng):
    ticks = [tick + rng.uniform(0, 60) for tick in range(0, DAY, 600)]
    assert found(at("A", ticks) + following(rng, "B", ticks, 1, 100, 103)) == {"A>B"}


def test_the_busier_type_of_a_storm_does_not_lead_the_others(rng):
    kinds = "A" * 20 + "BC"
    events = [(k, start + rng.expovariate(0.05)) for start in moments(rng, 100) for k in kinds]
    assert found(events) == set()


def test_busy_types_that_fire_at_once_give_no_rule(rng):
    times = [int(time) for time in moments(rng, 20_000, 4 * DAY)]
    events = [(kind, time) for time in times for kind in "AB" if rng.random() < 0.8]
    assert found(events) == set()


def test_siblings_do_not_lead_to_each_other(rng):
    times = moments(rng, 80)
    effects = following(rng, "B", times, 0.8, 50, 50) + following(rng, "C", times, 0.8, 60, 60)
    assert found(at("A", times) + effects) == {"A>B", "A>C"}


def test_causes_that_each_suffice_stay_apart(rng):
    ones, others, both = (moments(rng, 50) for _ in range(3))
    effects = following(rng, "C", ones + others + both + both, 0.5, 20, 60)
    causes = at("A", ones + both) + following(rng, "B", others + both, 1, -10, 10)
    assert found(causes + effects) == {"A>C", "B>C"}


@pytest.mark.parametrize(
    ("causes", "settings", "rules"),
    [
        ("FG", {}, {"{FG}>H"}),
        ("FG", {"episodes": "parallel"}, {"{FG}>H"}),
        ("FG", {"episodes": "serial"}, {"FG>H", "GF>H"}),
        ("FGK", {"max_length": 4}, {"{FGK}>H"}),
    ],
)
def test_causes_that_are_needed_together_make_one_rule(causes, settings, rules):
    assert found(planted.together(Random(3), causes).events, **settings) == rules


def test_no_rule_is_longer_than_max_length():
    rules = found(planted.together(Random(3)).events, max_length=2)
    assert rules
    assert rules <= {"F>H", "G>H"}


def test_a_pair_takes_the_parallel_form_only_without_serial_episodes(rng):
    events = planted.pair(rng).events
    assert (found(events), found(events, episodes="parallel")) == ({"A>B"}, {"{A}>B"})


@pytest.mark.parametrize(("span", "lag"), [("10s", 5), ("1h", 1800), (None, 5), (None, 1800)])
def test_any_span_that_holds_the_lag_finds_it(rng, span, lag):
    times = moments(rng, 40)
    effects = following(rng, "B", times, 0.8, lag / 2, lag * 1.5)
    assert found(at("A", times) + effects + at("C", moments(rng, 100)), span=span) == {"A>B"}


def test_a_span_of_zero_gives_no_rule(rng):
    times = moments(rng, 40)
    assert found(at("A", times) + at("B", times), span=0) == set()


@pytest.mark.parametrize("seed", range(3))
def test_rules_do_not_depend_on_the_order_of_arrival(seed):
    rng, events = Random(seed), []
    for key, cascade in enumerate((planted.chain, planted.together, planted.rare)):
        events += keyed([*cascade(rng).events, *NOISES["storms"](rng, noise_types(rng)[:3])], key)
    rules = mined(events, pool="all")
    assert len(rules) >= 5
    assert mined(rng.sample(events, len(events)), pool="all") == rules


@pytest.mark.large
@pytest.mark.parametrize("cascade", planted.CASCADES.values())
@pytest.mark.parametrize("seed", range(3))
def test_a_live_stream_settles_on_the_batch_rules_without_flapping(cascade, seed):
    events = keyed(cascade(Random(seed)).events)
    miner = Miner()
    new = Counter(
        named(c)
        for c in streamed(miner, events, 0.01)
        if c["change"] == "new" and c["kind"] == "rule"
    )
    assert set(mined(events)) <= set(rules_of(miner))
    assert {new[name] for name in rules_of(miner)} == {1}


def test_a_rule_hovers_in_the_band_and_is_then_retired_with_a_reason(rng):
    miner, changes, in_batch = Miner(), [], []
    events = []
    for i in range(70):
        start, lag = i * HOUR + rng.uniform(0, 1800), rng.uniform(1, 60)
        forward = i < 12 or (i < 40 and i % 4 > 0)
        pair = keyed([("A", start), ("B", start + (lag if forward else -lag))])
        events += pair
        changes += [(i, c) for c in streamed(miner, pair, 1) if c["change"] != "updated"]
        in_batch.append(bool(mined(events)))
    (born, new), (died, retired) = changes
    assert (new["change"], retired["change"], retired["reason"]) == ("new", "retired", "no_order")
    assert in_batch[born]
    assert not any(in_batch[died - 3 :])


def test_explain_names_the_test_that_failed(rng):
    times, outage = moments(rng, 60), list(flaps(rng, 0, 100, 10))
    chain = at("A", times) + at("B", times, 10) + at("C", times, 30)
    storms = following(rng, "A", times, 1, 0, 30) + following(rng, "B", times, 1, 0, 30)
    random = at("A", moments(rng, 300)) + at("B", moments(rng, 300))
    clocks = at("A", range(0, WEEK, 600)) + at("B", range(9, WEEK, HOUR))
    assert "Failed" not in failures(chain, "A", "B")
    assert "explained by B" in failures(chain, "A", "C")
    assert "Failed: an order" in failures(storms, "A", "B")
    assert "Failed: more than chance" in failures(random, "A", "B")
    assert "Failed: more than a shared schedule" in failures(clocks, "A", "B")
    assert "Failed: separate incidents" in failures(at("A", outage) + at("B", outage, 1), "A", "B")
    assert "only with G" in failures(planted.together(Random(3)).events, "F", "H")
