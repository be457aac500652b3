# ruff: noqa: E501
import pytest
from wcwidth import wcswidth

from foreshock_worker.output import table, wording
from tests.worker.output.samples import episode, rule


def shown(findings, terminal_width=None):
    return list(table.lines(findings, terminal_width))


def test_rules_come_before_episodes():
    assert shown([episode(), rule()])[:9] == [
        "1 rule",
        "",
        "KEY  RULE                               SUPPORT  CONFIDENCE  LIFT  LEAD TIME            ORDER",
        "sw1  crc_errors → link_flap ⇒ bgp_down       27         90%    42  30 s (21 s to 38 s)  serial",
        "",
        "1 episode",
        "",
        "KEY  EPISODE                 SUPPORT  ORDER",
        "sw1  crc_errors → link_flap       30  serial",
    ]


def test_no_findings_says_so():
    assert shown([]) == ["No rules.", "", "No episodes."]


def test_a_rule_seen_often_ranks_above_a_perfect_one_seen_seldom():
    seldom = rule(key="seldom", support=5, antecedent_support=5, confidence=1.0)
    often = rule(key="often", support=95, antecedent_support=100, confidence=0.95)
    assert wording.ranked_rules([seldom, often]) == [often, seldom]


@pytest.mark.parametrize("width", [64, 70, 80, 100])
def test_a_rule_and_its_main_figures_fit_the_terminal(width):
    lines = shown([rule(), episode()], width)
    assert max(map(len, lines)) <= width
    for part in ("crc_errors → link_flap ⇒ bgp_down", "27", "90%", "30 s", "serial"):
        assert part in " ".join(lines[2:4])


def test_a_terminal_gets_the_strongest_and_a_pipe_gets_all():
    rules = [rule(key=f"sw{n}", support=n, antecedent_support=3000) for n in range(3000)]
    on_terminal = shown(rules, 200)
    assert on_terminal[3].startswith("sw2999")
    assert any(line.startswith("… and 2,960 more") for line in on_terminal)
    assert sum(line.startswith("sw") for line in shown(rules)) == 3000


def test_columns_line_up_under_wide_characters():
    rows = shown([rule(["链路中断"]), rule(["e\u0301tat"]), rule(["plain"])])[3:6]
    assert len({wcswidth(row) for row in rows}) == 1


def test_one_long_name_does_not_widen_other_rows():
    assert sorted(map(len, shown([rule(["x" * 500]), rule()])))[-2] < 100


@pytest.mark.parametrize("control", ["\x1b[2J", "\n", "\r", "\x9b", "\x07", "\u202e"])
def test_control_characters_are_spelled_out(control):
    name = f"a{control}b"
    findings = [rule([name], key=name), episode([name]), rule(key=None, pool=name, keys=3)]
    lines = shown(findings) + shown(findings, 20) + [table.change_line(f) for f in findings]
    assert all(line.isprintable() for line in lines)


def test_a_pooled_finding_names_its_pool():
    assert shown([rule(key=None, pool="all", keys=300)])[3].startswith("pool all (300 keys)")


def test_a_retired_rule_gives_its_reason():
    line = table.change_line(rule(change="retired", reason="aged_out"))
    assert line == "retired rule     sw1  crc_errors → link_flap ⇒ bgp_down  aged_out"


@pytest.mark.parametrize(
    ("share", "text"), [(0.001, "<1%"), (0.5, "50%"), (0.999, "99%"), (1.0, "100%")]
)
def test_a_percentage_never_rounds_to_always_or_never(share, text):
    assert wording.percent(share) == text
