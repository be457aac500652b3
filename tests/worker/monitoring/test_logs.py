import logging
import sys

import orjson

from foreshock_worker.monitoring.logs import BURST, QUIET_S, Line, Throttle


def record(message, *arguments, level=logging.WARNING, at_s=0.0, exc_info=None):
    made = logging.LogRecord("foreshock", level, "", 0, message, arguments, exc_info)
    made.created = at_s
    return made


def test_an_entry_is_one_line_whatever_it_holds():
    try:
        raise ValueError("two\nlines")
    except ValueError:
        entry = record("key %s", "a\nb\x1b[2J\udc80", exc_info=sys.exc_info())
    text, json = Line("text").format(entry), Line("json").format(entry)
    assert text.isprintable() and text.startswith("1970-01-01T00:00:00.000Z warning key a\\nb")
    assert "\n" not in json and "ValueError: two\nlines" in orjson.loads(json)["message"]


def test_repeats_are_held_back_and_then_counted():
    throttle = Throttle()
    passed = [throttle.filter(record("failed: %s", n, at_s=n / 10)) for n in range(50)]
    assert passed == [True] * BURST + [False] * (50 - BURST)
    assert throttle.filter(record("another wording"))
    later = record("failed: %s", "again", at_s=QUIET_S)
    assert throttle.filter(later)
    assert Line("text").format(later).endswith(f"failed: again (and {50 - BURST} more like it)")


def test_information_is_never_held_back():
    throttle = Throttle()
    assert all(throttle.filter(record("restored", level=logging.INFO)) for _ in range(50))
