import re

import pytest

from foreshock_worker.errors import UsageError
from tests.worker.formats.samples import read

CLEAN = "time,key,type\n2026-02-28T23:59:00Z,sw 1,007\n2026-03-01T00:05:00Z,Küche,NA\n"
ROWS = [("sw 1", "007", "2026-02-28T23:59:00.000Z"), ("Küche", "NA", "2026-03-01T00:05:00.000Z")]
HEADER, FIRST, SECOND = CLEAN.splitlines()


def dated(first, second):
    return f"time;key;type\n{first};sw 1;007\n{second};Küche;NA\n"


EXPORTS = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "byte-order mark": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last newline": CLEAN.rstrip(),
    "title": 'Alarms, by time; "line 2\n\nExported on,Monday,\n' + CLEAN,
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "empty rows": f"\n{HEADER}\n\n{FIRST}\n,,\n  \n{SECOND}\n\n",
    "header case and spaces": CLEAN.replace(HEADER, " Time Stamp ,KEY , Type"),
    "spaces around cells": CLEAN.replace(",", " , "),
    "quotes": '"' + CLEAN.rstrip().replace(",", '","').replace("\n", '"\n"') + '"',
    "trailing delimiters": f"{HEADER}\n{FIRST},,\n{SECOND},\n",
    "last cells left out": f'{HEADER},note\n{FIRST}\n{SECOND},"two\nlines"\n',
    "joined with cat": f"{HEADER}\n{FIRST}\n\ufeff{HEADER}\n{SECOND}\n",
    "German dates": dated("28.02.2026 23:59", "01.03.2026 00:05"),
    "American dates": dated("2/28/2026 11:59:00 PM", "3/1/2026 12:05:00 AM"),
    "short years": dated("2/28/26 23:59", "3/1/26 0:05"),
    "named months": dated("28-Feb-2026 23:59", "1 March 2026 00:05"),
}


@pytest.mark.parametrize("export", EXPORTS)
def test_an_export_gives_the_events_of_the_clean_file(write, export):
    assert read(write("a.csv", EXPORTS[export])) == ROWS
    assert read(write("a.txt", EXPORTS[export])) == ROWS


def test_a_file_longer_than_one_piece_loses_no_row_and_counts_its_lines(write, capsys):
    for quote in ("", '"'):
        lines = [f"{n},{quote}k{quote},a" for n in range(20_000)]
        path = write("a.csv", "\n".join([HEADER, *lines, "soon,k,a"]))
        assert len(set(read(path, "--skip-bad-rows"))) == 20_000
        assert "line 20002: 'soon'" in capsys.readouterr().err


def test_a_later_row_settles_the_order_of_day_and_month_even_if_it_is_left_out(write):
    path = write("a.csv", "time,type\n1/2/2026 10:00,a\n1/13/2026 10:00,b\n")
    assert read(path, "--where", "type=a") == [("all", "a", "2026-01-02T10:00:00.000Z")]


@pytest.mark.parametrize("second", ["03/04/2026 10:00", "13/01/2026 10:00\n01/13/2026 10:00"])
def test_dates_that_fit_both_orders_or_neither_ask_for_a_format(write, second):
    path = write("a.csv", f"time,type\n01/02/2026 10:00\n{second}\n".replace(":00\n", ":00,a\n"))
    with pytest.raises(UsageError, match="--time-format day-first"):
        read(path)
    found = read(path, "--time-format", "month-first", "--skip-bad-rows")
    assert found[0][2] == "2026-01-02T10:00:00.000Z"


def test_day_numbers_are_not_taken_for_seconds(write):
    path = write("a.csv", dated("46081,9993055556", "46082,0034722222"))
    with pytest.raises(UsageError, match="--time-unit excel"):
        read(path)
    assert read(path, "--time-unit", "excel") == ROWS


def test_columns_can_be_joined(write):
    path = write("a.csv", "Date,Time,Node,Port ID,Type\n28/02/2026,23:59,sw1,7,down\n")
    found = read(path, "--time-field", "date+time", "--key-field", "node+port_id")
    assert found == [("sw1/7", "down", ROWS[0][2])]


def test_where_knows_how_spreadsheets_write_numbers_and_truth(write):
    path = write("a.csv", "time,type,state,on\n1,a,1.0,TRUE\n2,b,0.0,TRUE\n3,c,1,FALSE\n")
    assert [row[1] for row in read(path, "--where", "state=1", "--where", "on=true")] == ["a"]


@pytest.mark.parametrize("encoding", ["cp1252", "cp850", "utf-16-le"])
def test_another_encoding_is_asked_for_and_then_read(write, encoding):
    path = write("a.csv", CLEAN.encode(encoding))
    with pytest.raises(UsageError, match="--encoding"):
        read(path)
    assert read(path, "--encoding", encoding) == ROWS


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_byte_order_mark_names_the_encoding(write, encoding):
    path = write("a.csv", f"\ufeff{CLEAN}".encode(encoding))
    assert read(path) == read(path, "--encoding", "cp1252") == ROWS


def test_a_missing_column_lists_the_columns_and_the_flag(write):
    path = write("a.csv", "Export\nWhen;Unit;Type\n1;a;b\n")
    with pytest.raises(UsageError, match=r"--time-field.*line 2 are When, Unit, Type"):
        read(path)


@pytest.mark.parametrize(
    "flags", [["--key-field", "keys"], ["--pool", "site"], ["--where", "state=1"]]
)
def test_a_column_that_is_named_must_be_there(write, flags):
    with pytest.raises(UsageError, match=flags[0]):
        read(write("a.csv", CLEAN), *flags)


def test_two_columns_of_one_name_are_refused(write):
    with pytest.raises(UsageError, match="2 columns are named 'time'"):
        read(write("a.csv", "time,type,time\n1,a,2\n"))


def test_a_file_with_no_key_column_is_one_sequence_and_says_so(write, capsys):
    assert [row[0] for row in read(write("a.csv", "time,type,unit\n1,a,x\n2,b,y\n"))] == ["all"] * 2
    assert "one sequence" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("row", "told"),
    [
        ("soon,k,a", "'soon' is not a time"),
        (",k,a", "no time"),
        ("1,,a", "no key"),
        ("1,k", "2 cells, but the header has 3"),
        ("1,k,fan, left", "4 cells"),
        ('1,k,"a"b', "bad quoting"),
    ],
)
def test_a_bad_row_stops_the_command_and_is_named_by_its_line(write, capsys, row, told):
    path = write("a.csv", f"Title\n{HEADER}\n{FIRST}\n\n{row}\n{SECOND}\n")
    with pytest.raises(UsageError, match="1 row cannot be read"):
        read(path, "--where", "type!=x")
    assert f"a.csv, line 5: {told}" in capsys.readouterr().err
    assert read(path, "--skip-bad-rows") == ROWS
    assert "line 5" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("last", "bad_lines"), [("", [2]), (f'{FIRST},"cut too', [2, 5]), (f'{FIRST},6"x"', [2])]
)
def test_a_stray_quote_costs_only_its_own_row(write, capsys, last, bad_lines):
    path = write("a.csv", f'{HEADER},note\n{SECOND},"cut\n{FIRST},a\n{SECOND},b\n{last}\n')
    assert read(path, "--skip-bad-rows")[:2] == ROWS
    assert re.findall(r"line (\d): bad quoting", capsys.readouterr().err) == [*map(str, bad_lines)]


def test_two_stray_quotes_do_not_make_one_cell_of_the_rows_between_them(write):
    path = write("a.csv", f'{HEADER},note\n{SECOND},"cut\n{FIRST},a\n{SECOND},6"\n')
    assert read(path, "--skip-bad-rows") == ROWS


def test_a_cell_of_several_lines_after_a_stray_quote_is_read(write):
    path = write("a.csv", f'{HEADER},note\n{SECOND},"cut\n{FIRST},"a\nb"\n{SECOND},c\n')
    assert read(path, "--skip-bad-rows") == ROWS


def test_a_last_column_with_no_name_is_named_by_its_number(write):
    path = write("a.csv", f"{HEADER}\n{FIRST},x\n{SECOND},y\n")
    assert read(path) == ROWS
    assert [row[1] for row in read(path, "--type-field", "column4")] == ["x", "y"]
