import json
import random
import sys

import pytest

from tests.data import DATA, needs_data


def table(rows):
    return "key,type,time\n" + "".join(f"{key},{name},{time}\n" for key, name, time in rows)


def cascades(key="sw1", lag_s=30, times=40):
    pick = random.Random(key)
    starts = [pick.randrange(30 * 86_400) for _ in range(times)]
    return [row for at in starts for row in [(key, "crc", at), (key, "down", at + lag_s)]]


def findings(ended, kind):
    return [each for each in map(json.loads, ended.out.splitlines()) if each["kind"] == kind]


def test_a_cascade_becomes_a_rule_whatever_the_order_of_rows_and_files(foreshock, write):
    rows = cascades()
    whole = foreshock("mine", write("a.csv", table(rows)), "--format", "jsonl")
    [rule] = findings(whole, "rule")
    assert (rule["antecedent"], rule["consequent"], rule["support"]) == (["crc"], ["down"], 40)
    assert (whole.code, whole.err) == (0, "")
    random.Random(1).shuffle(rows)
    halves = [write("b.csv", table(rows[:50])), write("c.csv", table(rows[30:]))]
    assert foreshock("mine", *halves, "--format", "jsonl") == whole


def test_an_spmf_span_is_in_the_files_own_units(foreshock, write):
    path = write("a.txt", "1|0\n2|50\n1|1000\n2|1051\n")
    flags = ["--span", 50, "--min-support", 1, "--episodes", "serial", "--format", "jsonl"]
    found = findings(foreshock("mine", path, *flags), "episode")
    assert [each["support"] for each in found if each["events"] == ["1", "2"]] == [1]


@needs_data
def test_fruithut_has_its_baskets_and_names(foreshock):
    printed = foreshock("inspect", DATA / "emdo" / "fruithut.txt.gz", "--ignore", "[!B]*").out
    assert "Banana Cavendish" in printed
    assert "Field Tomatoes" not in printed


def test_explain_prints_its_answer_in_place_of_the_findings(foreshock, write):
    path = write("a.csv", table(cascades(times=3)))
    assert "min-support" in foreshock("mine", path, "--explain", "crc", "down").out
    code, _, err = foreshock("mine", path, "--explain", "crc", "dwon")
    assert code == 2
    assert "did you mean down?" in err


@pytest.mark.parametrize(
    ("rows", "advice"),
    [
        ([("k", f"t{n % 2}", n * 400_000) for n in range(30)], "a longer --max-lead"),
        ([row for n in range(50) for row in cascades(f"sw{n}", times=1)], "--pool all"),
        ([("k", f"error {n}", n) for n in range(30)], "another --type-field"),
        ([(n, f"t{n % 2}", n) for n in range(30)], "a broader --key-field"),
        ([(n % 2, n % 3, n) for n in range(30)], "as row numbers or ids do"),
    ],
)
def test_with_no_rules_it_says_what_to_try(foreshock, write, rows, advice):
    path = write("a.csv", table(rows))
    code, out, err = foreshock("mine", path)
    assert code == 0
    assert advice in err and advice not in out
    assert foreshock("mine", path, "--rules", "none").err == ""


def test_advice_comes_before_the_listing(foreshock, write, monkeypatch):
    monkeypatch.setattr("sys.stderr", sys.stdout)
    out = foreshock("mine", write("a.csv", table(("k", "tick", n * n) for n in range(30)))).out
    assert out.startswith("No rules in 30 events") and "tick" in out


def test_a_topology_gives_rules_between_neighbours_and_names_the_keys_it_lacks(foreshock, write):
    rows = [("core" if name == "crc" else "leaf", name, at) for _, name, at in cascades()]
    flags = ["--pool", "all", "--topology", write("links.csv", "a,b\ncore,leaf\n")]
    path = write("a.csv", table([*rows, ("stray", "crc", 5)]))
    ended = foreshock("mine", path, *flags, "--format", "jsonl")
    assert [rule["scope"] for rule in findings(ended, "rule")] == ["neighbour"]
    assert "no neighbours to 1 key: stray" in ended.err


def test_mining_that_cannot_fit_names_the_limit(foreshock, write):
    code, out, err = foreshock("mine", write("a.csv", table(cascades())), "--max-memory", "1MiB")
    assert (code, out) == (1, "") and "1 MiB of --max-memory" in err


def test_a_shortened_tree_is_told_on_standard_error(foreshock, write):
    path = write("a.csv", table(("k", n % 5, n) for n in range(200)))
    ended = foreshock("mine", path, "--max-episodes", 40, "--rules", "none", "--format", "jsonl")
    assert "max-episodes" in ended.err
    assert findings(ended, "episode")


def test_the_output_never_replaces_an_input(foreshock, write):
    path = write("a.csv", table(cascades()))
    assert foreshock("mine", path, "--output", path).code == 2
    assert path.read_text() == table(cascades())


@pytest.mark.parametrize("flag", ["--ignore", "--consequent"])
def test_a_type_that_matches_nothing_is_pointed_out(foreshock, write, flag):
    path = write("a.csv", table(cascades()))
    told = f"{flag} 'Down' matches no type; did you mean down?"
    assert told in foreshock("mine", path, flag, "Down").err
    assert "matches no type" not in foreshock("mine", path, flag, "d*").err


def test_a_condition_that_leaves_nothing_is_blamed(foreshock, write):
    code, _, err = foreshock("mine", write("a.csv", table(cascades())), "--where", "key=SW1")
    assert code == 2
    assert "left by key=SW1; values are compared whole, and case matters" in err


def test_an_apis_answer_leads_to_its_list_and_then_to_its_key(foreshock, write):
    event = '{"type": "a", "time": 1, "service": {"id": 7, "name": "db"}}'
    answer = f'{{"links": [{{}}], "result": {{"incidents": [{event}, {event}]}}}}'
    path, each = write("a.json", answer), ("--each", "result.incidents")
    assert "add --each result.incidents if" in foreshock("mine", path).err
    err = foreshock("mine", path, *each, "--key-field", "service").err
    assert "end --key-field with one of .id, .name" in err
    assert foreshock("mine", path, *each, "--key-field", "service.name").code == 0


def test_a_presets_condition_is_named_if_it_leaves_no_event(foreshock, write):
    path = write("a.json", '{"type": "a", "time": 1}')
    code, _, err = foreshock("mine", path, "--preset", "zabbix")
    assert code == 2
    assert "no event is left by value=1" in err
