import gzip
import io
import json

import msgpack
import pytest

from foreshock_worker.errors import UsageError
from tests.worker.formats.samples import AT, read

ROWS = [("sw1", "007", AT), ("Küche", "NA", AT)]
RECORDS = [dict(zip(("key", "type", "time"), row, strict=True)) for row in ROWS]
LINES = "".join(json.dumps(record) + "\n" for record in RECORDS)
TABLE = "key,type,time\n" + "".join(",".join(row) + "\n" for row in ROWS)

FORMS = {
    "a.jsonl": LINES.encode(),
    "windows.ndjson": ("\ufeff" + LINES.replace("\n", "\r\n\r\n")).encode(),
    "array.json": json.dumps(RECORDS).encode(),
    "indented.json": json.dumps(RECORDS, indent=2).encode(),
    "one-item-a-line.json": ("[\n" + ",\n".join(LINES.splitlines()) + "\n]").encode(),
    "jq.json": "\n".join(json.dumps(record, indent=2) for record in RECORDS).encode(),
    "a.log": LINES.encode(),
    "a.jsonl.gz": gzip.compress(LINES.encode()),
    "A.CSV.GZ": gzip.compress(TABLE.encode()),
}


def seconds(found):
    return [(name, int(time[17:19])) for _, name, time in found]


@pytest.mark.parametrize("name", FORMS)
def test_each_form_gives_the_same_events_from_a_file_and_standard_input(write, monkeypatch, name):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(FORMS[name])))
    assert read(write(name, FORMS[name])) == read("-") == ROWS


@pytest.mark.parametrize("indent", [None, 1])
def test_json_that_is_longer_than_one_piece_loses_no_record(write, indent):
    records = [{"key": "é" * (n % 90 + 1), "type": "a", "time": n, "x": None} for n in range(3000)]
    for whole, flags in ((records, []), ({"all": records}, ["--each", "all"])):
        path = write("a.json", json.dumps(whole, indent=indent))
        assert [key for key, _, _ in read(path, *flags)] == [each["key"] for each in records]


def test_files_of_several_formats_add_up(write):
    packed = write("c.msgpack", b"".join(map(msgpack.packb, RECORDS)))
    paths = [write("a.csv", TABLE), write("empty.csv", ""), write("b.json", LINES), packed]
    assert read(*paths) == ROWS * 3


def test_the_format_setting_beats_the_extension(write):
    assert read(write("a.csv", LINES), "--input-format", "json") == ROWS


def test_json_with_no_keys_is_one_sequence_but_a_lone_missing_key_is_a_bad_row(write, capsys):
    keyless = '{"type": "a", "time": 1}\n'
    assert [key for key, _, _ in read(write("a.jsonl", keyless * 2))] == ["all", "all"]
    assert "one sequence" in capsys.readouterr().err
    assert read(write("a.jsonl", keyless + LINES), "--skip-bad-rows") == ROWS
    assert "line 1: no key" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ('e": 5}\n' + LINES, "line 1: not valid json"),
        (LINES + '\n{"key": "sw1", "ty', "line 4: not valid json"),
        (json.dumps([RECORDS[0], {}, RECORDS[1]]), "line 1: item 2: no type"),
        (json.dumps([RECORDS[0], {}, RECORDS[1]], indent=1), "line 7: no type"),
        (json.dumps([*RECORDS, RECORDS[0] | {"key": "\ud800"}], indent=1), "not valid Unicode"),
    ],
)
def test_a_bad_json_record_is_named_by_its_line(write, capsys, text, told):
    assert read(write("a.json", text), "--skip-bad-rows") == ROWS
    assert told in capsys.readouterr().err


@pytest.mark.parametrize(
    ("name", "content", "told"),
    [
        ("a.json", json.dumps(RECORDS, indent=1)[:-1], "cut short"),
        ("a.json", json.dumps(RECORDS, indent=1)[:-9], "line 10: not valid json"),
        ("a.msgpack", (msgpack.packb(RECORDS[0]) * 2)[:-1], "record 2 does not end"),
        ("a.csv.gz", gzip.compress(TABLE.encode(), mtime=0)[:-5], "damaged gzip"),
        ("a.xlsx", b"PK\x03\x04\xff", "save it as CSV"),
        ("a.csv", "key,type,time\n", "no events"),
    ],
)
def test_an_unusable_file_is_refused_with_the_cause(write, name, content, told):
    with pytest.raises(UsageError, match=told):
        read(write(name, content), "--skip-bad-rows")


@pytest.mark.parametrize(
    ("text", "events"),
    [
        ("1 2|5\n007  7 | 9\n", [("1", 5), ("2", 5), ("007", 9), ("7", 9)]),
        ("5#1 2 \r\n9#3", [("1", 5), ("2", 5), ("3", 9)]),
        ("# comment\n1 2\n\n% another\n3\n", [("1", 1), ("2", 1), ("3", 2)]),
        ("a b|1\nc|2\n", [("a", 1), ("b", 1), ("c", 2)]),
        ("@CONVERTED_FROM_TEXT\n@ITEM=1= Rape #2\n1 2\n", [("Rape #2", 1), ("2", 1)]),
        ("@ITEM=1=Pear\n@ITEM=2=Pear\n1 2\n", [("Pear (1)", 1), ("Pear (2)", 1)]),
    ],
)
def test_spmf_times_are_seconds_and_items_take_their_names(write, text, events):
    assert seconds(read(write("a.txt", text))) == events


def test_baskets_are_numbered_on_from_file_to_file(write):
    found = read(write("a.txt", "1\n2 9\n"), write("b.txt", "3\n"), "--ignore", "9")
    assert seconds(found) == [("1", 1), ("2", 2), ("3", 3)]


@pytest.mark.parametrize("line", ["3 4", "3|soon", "3 -1 4 -1 -2|7", "3 4:10:5 5|7"])
def test_a_bad_spmf_line_is_named_and_adds_nothing(write, capsys, line):
    assert seconds(read(write("a.spmf", f"1|5\n{line}\n"), "--skip-bad-rows")) == [("1", 5)]
    assert "line 2" in capsys.readouterr().err
