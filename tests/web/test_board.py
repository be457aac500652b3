"""What the server holds: the last state of each record, within its memory."""

import tracemalloc
from random import Random

import orjson
import pytest

from foreshock_worker.web import shelf
from foreshock_worker.web.board import Board
from tests.web.samples import HOUR_MS, hit, link, miss, scored_day
from tests.worker.output.samples import FLOOD, START_MS, incident, warning


def filled(records, most_bytes=10**8):
    board = Board(most_bytes)
    for record in records:
        board.put(record)
    return board


def test_a_record_that_comes_again_is_scored_once_in_its_last_state():
    growing = [incident(FLOOD[:size]) for size in (1, 3, 5)]
    closed = incident(FLOOD, state="closed")
    total = filled([warning(), miss(), hit(), hit(), *growing, closed, closed]).score()["total"]
    assert (total["warnings"], total["hits"], total["onsets"], total["pages"]) == (1, 1, 5, 1)


def test_a_backfill_before_the_first_warning_does_not_count_against_recall():
    warnings, incidents = scored_day()
    old = [incident(at_ms=START_MS - hours * HOUR_MS) for hours in range(1, 50)]
    early, late = old[:25], old[25:]
    closing = [each | {"state": "closed"} for each in old]
    total = filled([*early, *warnings, *late, *incidents, *closing]).score()["total"]
    assert (total["onsets"], total["due"], total["caught"]) == (58, 9, 3)


def test_closed_records_make_room_before_open_ones_and_stay_in_the_score():
    board = filled([warning("open"), *(miss(f"m{n}") for n in range(500))], most_bytes=200_000)
    held = board.first("warning", 1000, lambda _: True)
    assert held[0].keys == ("open",)
    assert 10 < len(held) < 50
    assert (board.overfull(), board.score()["total"]["warnings"]) == ([], 500)


def test_an_open_incident_that_was_left_out_is_owned_up_to_and_scored_once():
    opened = [incident(at_ms=START_MS + n) for n in range(200)]
    board = filled([link("a", "b"), *opened], most_bytes=200_000)
    assert board.overfull() == ["incident"]
    assert board.get("rule", "sw1:a:b")
    for each in opened:
        board.put(each | {"state": "closed"})
    assert (board.score()["total"]["onsets"], board.overfull()) == (200, [])


def test_memory_stays_within_the_budget():
    def flood():
        for n in range(1500):
            yield from (link("a", "b", f"sw{n}"), warning(f"m{n}"), incident(FLOOD, START_MS + n))

    messages = list(map(orjson.dumps, flood()))
    tracemalloc.start()
    board = filled(map(orjson.loads, messages), most_bytes=2_000_000)
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert board.overfull() == ["rule", "warning", "incident"]
    # The rest is the ids of what was left out, which have a bound of their own.
    assert held < 2_000_000 + 500_000


@pytest.mark.parametrize("seed", range(5))
def test_a_page_that_applies_changes_has_what_is_open(seed, monkeypatch):
    monkeypatch.setattr(shelf, "MOST_DEPARTURES", 5)
    random, board = Random(seed), Board(100_000)
    copy, cursor, wholes = {}, "", 0
    for _ in range(60):
        for _ in range(random.randrange(30)):
            board.put(random.choice([warning, warning, hit])(f"m{random.randrange(30)}"))
        cursor, is_whole, changed, departed = board.changes(cursor)
        wholes += is_whole
        copy = {} if is_whole else {id: copy[id] for id in copy.keys() - departed["warning"]}
        copy |= {entry.id: entry for entry in changed}
        assert copy == {each.id: each for each in board.first("warning", 99, lambda it: it.is_open)}
    assert 1 < wholes < 60


def test_a_cursor_from_before_a_restart_gets_everything():
    cursor = filled([warning("a")]).changes("").cursor
    changes = filled([warning("b")]).changes(cursor)
    assert (changes.is_whole, [entry.keys for entry in changes.changed]) == (True, [("b",)])
