import random
from datetime import UTC, datetime, timedelta

import msgpack
import pytest

from tests.worker.formats.samples import AT, AT_MS, accepted, decode, message, rejected

QUARTER = "2026-03-01T10:00:00.250Z"


def event(time):
    return {"key": "k", "type": "a", "time": time}


def time_of(written, *flags):
    return accepted(event(written), *flags)[0][2]


@pytest.mark.parametrize(
    "written",
    [
        "2026-03-01T10:00:00.25Z",
        "2026-03-01T10:00:00.250999999Z",
        "2026-03-01T05:00:00.250123456-05:00",
        "2026-03-01T15:45:00.250+0545",
        "2026-03-01 10:00:00,250",
        "2026-03-01t10:00:00.250z",
        "2026-03-01 10:00:00.250 UTC",
        "2026-03-01 11:00:00.25 +0100 CET",
        "2026-03-01 11:00:00.25+01",
        "2026/3/1 10:00:00.250",
        "20260301T100000.250Z",
        "20260301 100000.250",
        "/Date(1772359200250+0100)/",
        "2026-03-01T11:00:00.250+01:00[Europe/Oslo]",
        "\u200e2026-\u200e03-\u200e01 10:00:00.250",
        "Mar 1, 2026 @ 10:00:00.250",
        " 1772359200.25 ",
        "1772359200,250999999",
        "1772359200250",
        "1772359200250999",
        "1772359200250999999",
        1772359200.25,
        1772359200250,
        1772359200250.9,
        1772359200250999,
        1772359200250999999,
    ],
)
def test_every_form_gives_the_same_millisecond(written):
    assert time_of(written) == QUARTER


@pytest.mark.parametrize(
    "written",
    [
        "2026-03-01T10:00Z",
        "Sun, 01 Mar 2026 10:00:00 GMT",
        "01-Mar-26 10:00",
        "Sun Mar  1 10:00:00 2026",
        "Sun Mar 01 10:00:00 UTC 2026",
        "Sun Mar 01 2026 11:00:00 GMT+0100 (Central European Standard Time)",
        "March 1st, 2026 at 10:00 a.m.",
        "01/Mar/2026:11:00:00 +0100",
        "1772359200",
        1772359200,
    ],
)
def test_whole_seconds_and_named_months_are_read(written):
    assert time_of(written) == AT


@pytest.mark.parametrize(
    ("written", "flags", "time"),
    [
        (99_999_999_999, [], "5138-11-16T09:46:39.000Z"),
        (1.001, [], "1970-01-01T00:00:01.001Z"),
        ("-0.0001", [], "1969-12-31T23:59:59.999Z"),
        ("1772011201234", [], "2026-02-25T09:20:01.234Z"),
        (10**11, ["--time-unit", "ms"], "1973-03-03T09:46:40.000Z"),
        ("26-03-01 10:00", ["--time-format", "year-first"], AT),
        ("11:00 CET 1.3.26", ["--time-format", "%H:%M %Z %d.%m.%y", "--timezone", "CET"], AT),
        ("10:00:05", ["--time-format", "%H:%M:%S"], "1970-01-01T10:00:05.000Z"),
        (1500, ["--time-unit", "ms"], "1970-01-01T00:00:01.500Z"),
        (46082.4166666667, ["--time-unit", "excel"], AT),
        ("2026-03-01", [], "2026-03-01T00:00:00.000Z"),
        ("2016-12-31T23:59:60Z", [], "2016-12-31T23:59:59.999Z"),
        ("2026-03-01 12:05 AM", [], "2026-03-01T00:05:00.000Z"),
        ("2026-03-01 12:05:00 PM", [], "2026-03-01T12:05:00.000Z"),
        ("2026-03-01 01:05:00 PM", [], "2026-03-01T13:05:00.000Z"),
        ("2026-03-01 11:00:00", ["--timezone", "Europe/Oslo"], AT),
        ("2026-07-01 12:00:00", ["--timezone", "Europe/Oslo"], "2026-07-01T10:00:00.000Z"),
        ("2026-10-25 02:30:00", ["--timezone", "Europe/Oslo"], "2026-10-25T00:30:00.000Z"),
        ("2026-03-01 05:00:00", ["--timezone", "-05:00"], AT),
        (AT, ["--timezone", "Asia/Tokyo"], AT),
        ("01/03/2026 10:00", ["--time-format", "day-first"], AT),
        ("3/1/26 10:00 AM", ["--time-format", "month-first"], AT),
        ("2026.060 11h", ["--time-format", "%Y.%j %Hh", "--timezone", "Europe/Oslo"], AT),
        (20260301100000, ["--time-format", "%Y%m%d%H%M%S"], AT),
        (AT, ["--time-format", "%d/%m/%Y"], AT),
    ],
)
def test_units_zones_and_formats_apply(written, flags, time):
    assert time_of(written, *flags) == time


def test_a_msgpack_timestamp_is_read():
    payload = msgpack.packb(event(msgpack.Timestamp(1772359200, 250_999_999)))
    assert accepted(payload, "--input-format", "msgpack")[0][2] == QUARTER


def test_a_date_and_a_time_of_day_can_be_joined():
    body = event("10:00:00") | {"date": "2026-03-01"}
    assert "DATE+TIME" in rejected(body)[1]
    assert accepted(body, "--time-field", "date+time")[0][2] == AT


@pytest.mark.parametrize(
    "written",
    [
        "yesterday",
        "2026-02-30T10:00:00Z",
        "2026-03-01T25:00:00Z",
        "2026-03-01T10:00:00+99:00",
        "2026-03-01 10:00:00 CET",
        "2026-03-01 13:00 PM",
        "0001-01-01T00:00:00+01:00",
        "9999-12-31T23:59:59-01:00",
        "1.77236E+12",
        "9" * 5000,
        -99_999_999_999,
        1e300,
        True,
        [1],
        {"seconds": 1},
    ],
)
def test_an_unreadable_time_is_rejected(written):
    assert rejected(event(written))[0] == "bad_time"


def test_a_topic_cannot_settle_the_order_of_day_and_month():
    assert "--time-format day-first" in rejected(event("28/02/2026 10:00"))[1]


def test_the_same_day_shortcut_agrees_with_the_calendar():
    pick = random.Random(1)
    start = datetime(2024, 2, 28, tzinfo=UTC)
    moments = [start + timedelta(microseconds=pick.randrange(2 * 10**11)) for _ in range(2000)]
    endings = [f"{moment:%Y-%m-%dT%H:%M:%S.%f}"[: pick.randint(23, 26)] for moment in moments]
    found, _ = decode([event(text + "Z") for text in endings])
    assert [time for _, _, time in found] == [text[:23] + "Z" for text in endings]


@pytest.mark.parametrize(
    ("written", "zone", "meant"),
    [
        ("2026-03-01 11:00:00 CET", "Europe/Oslo", "2026-03-01T10:00:00.000Z"),
        ("2026-10-25 02:30:00 CEST", "Europe/Oslo", "2026-10-25T00:30:00.000Z"),
        ("2026-10-25 02:30:00 CET", "Europe/Oslo", "2026-10-25T01:30:00.000Z"),
        ("Mar 1, 2026 4:00 PM CST", "America/Chicago", "2026-03-01T22:00:00.000Z"),
        ("Mar 1, 2026 4:00 PM CST", "Asia/Shanghai", "2026-03-01T08:00:00.000Z"),
    ],
)
def test_an_abbreviation_is_read_if_the_timezone_bears_it_out(written, zone, meant):
    assert time_of(written, "--timezone", zone) == meant


@pytest.mark.parametrize("zone", ["UTC", "America/Chicago", "Europe/Oslo"])
def test_any_other_abbreviation_asks_for_the_timezone(zone):
    reason, detail = rejected(event("2026-07-01 11:00:00 CET"), "--timezone", zone)
    assert reason == "bad_time"
    assert "marked CET" in detail and "--timezone" in detail


@pytest.mark.parametrize(
    "nothing", ["0001-01-01T00:00:00Z", "1601-01-01T00:00:00Z", "1753-01-01 00:00", "1899-12-30"]
)
def test_a_placeholder_is_no_time_and_gives_way_to_the_next_choice(nothing):
    assert rejected(event(nothing))[0] == "no_time"
    assert accepted(event(nothing) | {"ts": AT})[0][2] == AT


def test_zero_is_a_time_only_if_no_other_choice_has_one():
    assert time_of(0) == "1970-01-01T00:00:00.000Z"
    assert accepted(event(0) | {"ts": AT})[0][2] == AT


@pytest.mark.parametrize(
    ("written", "advice"),
    [
        (20260301100000, "--time-format %Y%m%d%H%M%S"),
        (202603011000, "--time-format %Y%m%d%H%M"),
        (134168328000000000, "--time-unit filetime"),
        (639079560000000000, "--time-unit ticks"),
    ],
)
def test_a_messages_number_in_another_spelling_is_rejected_with_the_setting(written, advice):
    found, outcome = decode([event(written)], latest_ms=AT_MS)
    assert not found and outcome.rejected[0][2].endswith(advice)
    assert time_of(written, *advice.split()) == AT


@pytest.mark.parametrize("flags", [[], ["--time-format", "%b %d %H:%M:%S"]])
@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("Mar  1 09:59:59", "2026-03-01T09:59:59.000Z"),
        ("Mar  1 23:00:00", "2026-03-01T23:00:00.000Z"),
        ("Dec 31 23:59:50", "2025-12-31T23:59:50.000Z"),
        ("Feb 29 12:00:00", "2024-02-29T12:00:00.000Z"),
    ],
)
def test_a_date_with_no_year_is_the_last_before_its_message(written, meant, flags):
    assert accepted(message(event(written), timestamp=(1, AT_MS)), *flags)[0][2] == meant
