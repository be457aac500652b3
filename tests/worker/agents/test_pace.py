from foreshock_worker.agents.mining.pace import (
    BURST_S,
    COUNT_AFTER_S,
    PASS_SHARE,
    REVIEW_AFTER_S,
    Allowance,
    Passes,
)


def test_work_is_due_at_once_without_a_backlog():
    assert Passes(20).is_due(waiting=1, backlog=False, now_s=0)


def test_a_steady_stream_gets_a_pass_after_each_rest_and_a_trickle_at_once():
    passes = Passes(20, rest_s=1)
    due = [passes.is_due(1, False, now_s) and passes.did(1) for now_s in (5, 5.5, 6, 6.5, 9)]
    assert due == [True, False, True, False, True]


def test_nothing_is_due_while_nothing_waits():
    passes = Passes(20)
    assert not passes.is_due(0, False, 0)
    assert not passes.is_due(1, True, 100)


def test_with_a_backlog_work_waits_for_its_patience_and_no_longer():
    passes = Passes(20)
    assert [passes.is_due(5, True, now_s) for now_s in (100, 119, 120)] == [False, False, True]


def test_a_pass_ends_with_the_keys_that_began_it_however_many_come():
    passes = Passes(20)
    passes.is_due(10, True, 0)
    assert passes.is_due(10, True, 20) and not passes.did(6)
    assert passes.is_due(500, True, 21) and passes.did(4)
    assert not passes.is_due(500, True, 39)
    assert passes.is_due(500, True, 40)


def test_the_end_of_a_backlog_releases_what_was_put_off():
    passes = Passes(20)
    assert not passes.is_due(3, True, 0)
    assert passes.is_due(3, False, 1)


def test_a_backlog_leaves_half_of_the_promised_minute_for_the_passes_themselves():
    assert COUNT_AFTER_S + REVIEW_AFTER_S <= 30


def test_endless_reviews_get_their_share_of_the_time():
    allowance, spent_s = Allowance(PASS_SHARE, 0), 0
    for tick in range(10_000):
        if allowance.is_left(tick / 100):
            allowance.spend(0.01)
            spent_s += 0.01
    assert abs(spent_s - 100 * PASS_SHARE) < 2 * BURST_S


def test_a_quiet_spell_earns_no_more_than_a_burst():
    allowance = Allowance(PASS_SHARE, 0)
    assert allowance.is_left(3600)
    allowance.spend(BURST_S)
    assert not allowance.is_left(3600)
