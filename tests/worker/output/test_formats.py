import csv
import io
import json
import subprocess
import sys

import pytest

from foreshock import Miner
from foreshock_worker.errors import UsageError
from foreshock_worker.output import write_changes, write_findings, write_records
from foreshock_worker.output.settings import Output
from tests.data import ROOT
from tests.worker.output.samples import FLOOD, episode, group, incident, rule, warning


@pytest.fixture
def written(capsys):
    def write(findings, format):
        write_findings(findings, Output(format))
        return capsys.readouterr().out

    return write


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_json_lines_are_the_records_unchanged(written):
    findings = [rule(["é\n\x1b"]), episode()]
    assert list(map(json.loads, written(findings, "jsonl").splitlines())) == findings


def test_csv_has_a_row_for_each_finding(written):
    first, second = rows(written([rule(), episode(['a,"b"', "c"], order="parallel")], "csv"))
    assert first["antecedent"] == "crc_errors > link_flap"
    assert (first["confidence"], first["lead_time_p90_ms"]) == ("0.9", "38000")
    assert first["last_seen"] == "2026-03-01T10:00:40.000Z"
    assert (second["events"], second["confidence"]) == ('a,"b" + c', "")


def test_csv_has_a_rules_window_and_way_and_tells_a_group_from_an_episode(written):
    far = rule(window_ms={"from": 20_000, "until": 41_000}, via=["x", "y"], scope="neighbour")
    first, second = rows(written([far, group()], "csv"))
    assert list(first.values())[-4:] == ["20000", "41000", "x > y", "neighbour"]
    assert (second["kind"], second["events"]) == ("group", "bgp_down + link_down")


def test_warnings_and_incidents_share_one_csv(capsys):
    write_records([warning(expect="=1+1"), incident(FLOOD)], Output("csv"), ("warning", "incident"))
    first, second = rows(capsys.readouterr().out)
    assert (first["expect"], first["because"], first["root"]) == ("'=1+1", "error2 and error3", "")
    assert (second["key"], second["root"], second["onsets"]) == ("core1", "psu_fail", "5")
    assert second["symptoms"] == "uplink_down on leaf1, leaf2; bgp_down on leaf1; fan_fast"


def test_warnings_have_no_report():
    with pytest.raises(UsageError, match="no report"):
        write_records([], Output("html"), ("warning",))


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1+1", "@SUM(A1)", " =1+1", "\t=1+1", "\r=1"])
def test_no_csv_cell_starts_a_formula(written, name):
    findings = [rule([name], [name], key=name, pool=name), episode([name])]
    cells = [cell for row in rows(written(findings, "csv")) for cell in row.values()]
    assert not [cell for cell in cells if cell.lstrip().startswith(("=", "+", "-", "@"))]
    assert name.strip() in cells[5]


def test_every_field_of_the_engines_records_is_in_the_csv_and_the_docs(written):
    miner = Miner(rules="all", pool="all", min_support=1)
    miner.add("sw1", "a", 1)
    miner.add("sw1", "b", 2)
    fields = {field for finding in miner.findings() for field in finding}
    header = rows(written(miner.findings(), "csv"))[0]
    assert fields - header.keys() == {"lead_time_ms"}
    page = (ROOT / "docs" / "findings.md").read_text()
    assert [field for field in fields if f"`{field}`" not in page] == []


def test_a_name_cannot_add_markup_to_the_report(written):
    name = "</script><!--<script>$style"
    page = written([rule([name], key=name), episode([name])], "html")
    assert page.count("<") == written([], "html").count("<")


@pytest.mark.parametrize(
    ("name", "format", "start"),
    [
        ("a.html", None, "<!doctype"),
        ("a.HTM", None, "<!doctype"),
        ("a.txt", None, "1 rule"),
        ("a.html", "jsonl", "{"),
        ("a.json", "jsonl", "{"),
    ],
)
def test_the_extension_chooses_the_format_unless_one_is_given(tmp_path, name, format, start):
    write_findings([rule()], Output(format, str(tmp_path / name)))
    assert (tmp_path / name).read_text().startswith(start)


@pytest.mark.parametrize("name", ["a.json", "a.xlsx", "a.csv.gz"])
def test_a_table_is_not_written_under_the_name_of_another_format(name):
    with pytest.raises(UsageError, match="give --format"):
        Output(None, name)


def test_a_file_that_cannot_be_written_is_named(tmp_path):
    with pytest.raises(UsageError, match=r"cannot write .*absent/out\.csv"):
        write_findings([], Output(None, str(tmp_path / "absent" / "out.csv")))


@pytest.mark.parametrize("format", ["table", "jsonl", "csv"])
def test_a_change_is_written_before_the_next_is_awaited(tmp_path, format):
    file = tmp_path / "changes"
    seen = []

    def changes():
        yield rule()
        seen.append(file.read_text())

    write_changes(changes(), Output(format, str(file)))
    assert "bgp_down" in seen[0]


def test_a_report_cannot_follow():
    with pytest.raises(UsageError, match="cannot follow"):
        write_changes([], Output("html"))


def test_importing_the_writer_loads_nothing_slow():
    code = "import sys, foreshock_worker.output; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"wcwidth", "foreshock_worker.web.report"} & set(loaded)
