"""Ordinary exports that are easy to read wrongly. Each stands for a kind of fault."""

import shlex
from pathlib import Path

import pytest

from foreshock_worker.errors import UsageError
from tests.worker.formats.samples import read

FOLDER = Path(__file__).parent / "misread"
EVENT_LOG = "--key-field MachineName --type-field Id --time-field TimeCreated"
WINCC = "--key-field PLC --type-field MsgText"
HHMMSS = "--key-field Component --type-field EventId"
ALERTS = "--preset alertmanager"

# Each file's flags, and its events as `key,type,time`, in March 2026.
READ = {
    "am-api.json": (ALERTS, "db-1,A,01T10:00:00"),
    "am-kube-state.json": (
        ALERTS,
        "shop/cart-0,KubePodCrashLooping,01T10:00:00",
        "bank/ledger-0,KubePodCrashLooping,01T10:01:00",
        "shop/cart-0,KubePodNotReady,01T10:02:00",
    ),
    "am-short-alert.jsonl": (ALERTS, "sw1,LinkDown,01T10:00:00", "sw1,CrcErrors,01T10:00:04"),
    "compact.csv": (
        "--time-format %Y%m%d%H%M%S",
        *("k,a,01T10:00:00", "k,b,01T10:00:30", "k,a,02T10:00:00"),
    ),
    "ecs-action-list.ndjson": ("--preset ecs", "web-1,updated,01T10:00:00"),
    "ecs-syslog.ndjson": ("--preset ecs", "sw1,LINK,01T10:00:00", "sw2,FAN,01T10:00:01"),
    "eventviewer.csv": (
        "--key-field none --type-field 'Event ID' --time-field 'Date and Time'",
        *("all,153,14T09:12:01", "all,7031,14T09:12:31"),
    ),
    "export.xlsx": ("", "k,a,01T10:00:00", "k,b,01T10:00:30"),
    "grafana-nodata.json": (
        ALERTS,
        "kafka,DatasourceNoData/Disk slow,01T10:00:00.510",
        "kafka,DatasourceNoData/Queue long,01T10:00:05",
    ),
    "hhmmss.csv": (
        f"{HHMMSS} --time-field Date+Time --time-format '%y%m%d %H%M%S'",
        *("node,E1,01T09:59:50", "node,E2,01T10:00:10", "node,E1,02T09:59:50"),
    ),
    "ignition.csv": (
        "--key-field none --type-field displaypath --time-field eventtime "
        "--timezone America/Chicago",
        *("all,P1/High,01T16:00:00", "all,P1/High,01T16:00:20"),
    ),
    "nan.jsonl": ("", "k,a,01T10:00:00", "k,a,01T10:00:00"),
    "nul.csv": ("", "k,fan,01T10:00:00", "k,fan,01T10:00:10"),
    "otlp-two.jsonl": ("--preset otlp", "h1,a,01T10:00:00", "h2,b,01T10:00:30"),
    "otlp-zero.jsonl": ("--preset otlp", "h1,a,01T10:00:00", "h1,b,01T10:00:30"),
    "ps-date.json": (EVENT_LOG, "pc-1,153,01T10:00:00.250"),
    "ps-utf16.csv": (EVENT_LOG, "pc-1,153,14T09:12:01", "pc-1,7031,14T09:12:31"),
    "stray-quote.csv": (
        "--skip-bad-rows",
        *("k,b,01T10:00:10", "k,c,01T10:00:20", "k,e,01T10:00:40"),
    ),
    "ves-3gpp.json": ("--preset ves", "gnb-12,SyncLost,01T10:00:00"),
    "wincc.csv": (
        f"{WINCC} --time-field Time_ms --where StateAfter=1 --time-unit wincc",
        *("PLC_1,Pump trip,14T10:00:00", "PLC_1,Low flow,14T10:01:00"),
    ),
    "winlogbeat.ndjson": (
        "--preset ecs",
        *("dc1,Logon/4624/success,01T10:00:00", "dc1,Logon/4625/failure,01T10:00:01"),
    ),
    "year-first.csv": (
        "--time-format year-first",
        *("k,a,13T10:00:00", "k,a,14T10:00:00", "k,a,15T10:00:00"),
    ),
    "zone-name.csv": (
        "--timezone America/Chicago --time-format '%a %b %d %H:%M:%S %Z %Y'",
        "k,a,01T10:00:00",
    ),
}

# Flags with which a file must stop the command, and what it must then say.
STOPPED = {
    "am-zero.jsonl": (ALERTS, "what a sender writes for no time"),
    "compact.csv": ("", "add --time-format %Y%m%d%H%M%S"),
    "future.csv": ("--horizon 30d", "line 29: 2099-01-01T00:00:00.000Z is far from"),
    "hhmmss.csv": (HHMMSS, "a time of day; join it to its date with --time-field DATE+TIME"),
    "wincc.csv": (f"{WINCC} --time-field Time_ms --where StateAfter=1", "add --time-unit wincc"),
    "year-first.csv": ("", "could be 2013-03-26 or 2026-03-13"),
    "zero.csv": ("", "line 29: 1970-01-01T00:00:00.000Z is far from"),
}

# The `--where` that must be suggested, if any.
ADVISED = {
    "active-yn.csv": ("", "--where 'active!=N'"),
    "wincc.csv": (f"{WINCC} --time-field TimeString", "--where 'StateAfter!=0'"),
    "zabbix-ui.csv": ("--key-field Host --type-field Problem", None),
}


def test_every_file_is_tried():
    assert {path.name for path in FOLDER.iterdir()} == {*READ, *STOPPED, *ADVISED, "syslog.csv"}


@pytest.mark.parametrize("name", READ)
def test_a_file_gives_its_events(name):
    flags, *events = READ[name]
    found = read(FOLDER / name, *shlex.split(flags))
    short = [f"{key},{kind},{time.removeprefix('2026-03-')[:-1]}" for key, kind, time in found]
    assert [each.removesuffix(".000") for each in short] == events


@pytest.mark.parametrize("name", STOPPED)
def test_a_doubtful_time_stops_the_command_and_is_explained(foreshock, name):
    flags, told = STOPPED[name]
    code, out, err = foreshock("mine", FOLDER / name, *shlex.split(flags))
    assert (code, out) == (2, "")
    assert told in err


@pytest.mark.parametrize("name", ["zero.csv", "future.csv"])
def test_a_stray_time_that_is_skipped_changes_no_result(foreshock, write, name):
    clean = write("clean.csv", "".join((FOLDER / name).read_text().splitlines(True)[:-1]))
    flags = ["--skip-bad-rows", "--horizon", "30d"]
    assert (
        foreshock("mine", FOLDER / name, *flags).out == foreshock("mine", clean, *flags).out != ""
    )


@pytest.mark.parametrize("command", ["mine", "inspect"])
@pytest.mark.parametrize("name", ADVISED)
def test_clears_are_pointed_out_and_alarms_are_not(foreshock, command, name):
    flags, where = ADVISED[name]
    code, out, err = foreshock(command, FOLDER / name, *shlex.split(flags))
    assert code == 0 and "flaps" not in out
    assert where in out + err if where else "--where" not in out + err


def set_clock(monkeypatch, time_ms):
    monkeypatch.setattr("foreshock_worker.formats.times.now_ms", lambda: time_ms)


@pytest.mark.parametrize("flags", [[], ["--time-format", "%b %d %H:%M:%S"]])
def test_times_with_no_year_cross_into_the_new_one(monkeypatch, flags):
    set_clock(monkeypatch, 1_772_359_200_000)
    times = [time for _, _, time in read(FOLDER / "syslog.csv", *flags)]
    assert times == ["2025-12-31T23:59:50.000Z", "2026-01-01T00:00:10.000Z"]


def test_a_log_with_no_years_is_not_torn_at_todays_date(monkeypatch, write):
    set_clock(monkeypatch, 1_772_359_200_000)
    path = write("a.csv", "time,type\nFeb 20 10:00:00,a\nMar  9 10:00:00,b\n")
    assert [time[:10] for _, _, time in read(path)] == ["2025-02-20", "2025-03-09"]


def times_file(write, times):
    return write("a.csv", "time;key;type\n" + "".join(f"{time};k;a\n" for time in times))


@pytest.mark.parametrize(
    ("times", "flags", "first"),
    [
        ([20260301, 20260302], "--time-format %Y%m%d", "2026-03-01T00:00:00.000Z"),
        ([2026030110, 2026030111], "--time-format %Y%m%d%H", None),
        ([202603011000], "--time-format %Y%m%d%H%M", None),
        ([260301100000], "--time-format %y%m%d%H%M%S", None),
        ([20260301100000000], "--time-format %Y%m%d%H%M%S%f", None),
        (["20260301100000.000"], "--time-format %Y%m%d%H%M%S.%f", None),
        ([46082, 46083], "--time-unit excel", "2026-03-01T00:00:00.000Z"),
        ([134168328000000000], "--time-unit filetime", None),
        ([13416832800000000], "--time-unit webkit", None),
        ([639079560000000000], "--time-unit ticks", None),
        ([3981348000], "--time-unit ntp", None),
        ([794052000], "--time-unit cocoa", None),
        ([2461100.91666667], "--time-unit julian", None),
    ],
)
def test_numbers_in_another_spelling_stop_with_the_setting_that_reads_them(
    write, times, flags, first
):
    path = times_file(write, times)
    with pytest.raises(UsageError) as stopped:
        read(path)
    assert f"add {flags}. If" in str(stopped.value)
    assert read(path, *flags.split())[0][2] == (first or "2026-03-01T10:00:00.000Z")


def test_times_of_day_that_have_lost_their_zeros_stop_the_command(write):
    with pytest.raises(UsageError, match="a time of day"):
        read(times_file(write, [90_000 + 101 * n for n in range(30)]))


@pytest.mark.parametrize(
    "times",
    [[1, 5, 9], range(0, 500_000, 700), range(30_000, 80_000, 77), range(0, 2 * 10**8, 10**6)],
)
def test_relative_times_need_no_setting(write, times):
    assert len(read(times_file(write, times))) == len(times)


@pytest.mark.parametrize(
    ("dates", "first"),
    [
        (["28/02/26", "01/03/26"], "2026-02-28"),
        (["13/03/26", "14/03/26"], "2026-03-13"),
        (["3/14/26"], "2026-03-14"),
        (["13.03.26"], None),
        (["31/03/13", "31/03/14"], None),
        (["26-03-13", "26-04-14"], None),
    ],
)
def test_short_years_are_read_only_where_the_file_shows_their_place(write, dates, first):
    path = times_file(write, dates)
    if first:
        assert read(path)[0][2].startswith(first)
    else:
        with pytest.raises(UsageError, match="--time-format year-first"):
            read(path)


HOURS = [1_772_359_200 + 3600 * n for n in range(50)]


@pytest.mark.parametrize(
    "strays", [[946_684_800], [0] * 80, [HOURS[0] + 9 * 10**8], [86_400, 4 * 10**9]]
)
def test_stray_times_are_bad_rows(write, strays):
    found = read(times_file(write, strays + HOURS), "--skip-bad-rows")
    assert found == read(times_file(write, HOURS))


def test_a_storm_does_not_make_strays_of_the_quiet_years_before_it(write):
    times = [HOURS[0] - 200 * 86_400 * n for n in range(1, 6)] + HOURS * 4
    assert len(read(times_file(write, times))) == len(times)
