# ruff: noqa: E501
import pytest
from wcwidth import wcswidth

from foreshock.timestamps import rfc3339
from foreshock_worker.output import incidents, table, wording
from tests.worker.output.samples import FLOOD, START_MS, episode, group, incident, rule, warning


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


def test_a_rule_that_barely_beats_chance_does_not_top_the_list():
    usual = rule(key="usual", support=99, antecedent_support=100, lift=1.1)
    assert wording.ranked_rules([usual, rule()]) == [rule(), usual]


def test_a_single_event_is_listed_once():
    twins = [episode(["a"], order=order, id=order) for order in ("serial", "parallel")]
    lines = shown([*twins, episode(["a"], key="sw2")])
    assert lines[2] == "2 episodes"
    assert sorted(line.split() for line in lines[5:7]) == [["sw1", "a", "30"], ["sw2", "a", "30"]]


def test_copies_of_a_rule_fold_under_that_of_their_pool():
    copies = [rule(key=f"sw{n:02}", support=30) for n in range(50)]
    findings = [*copies, rule(key=None, pool="all", keys=80), rule(["other"], key="sw07")]
    head, _, _, pooled, folded, other, *_ = shown(findings)
    assert head == "2 rules, and 50 folded under them"
    assert pooled.startswith("pool all") and other.startswith("sw07")
    assert folded == "    also learnt on 50 keys: " + ", ".join(copy["key"] for copy in copies)
    assert "    also learnt on 50 keys: sw00, sw01, …" in shown(findings, 42)


@pytest.mark.parametrize(
    "differs", [{"pool": "fra"}, {"scope": "neighbour"}, {"order": "parallel"}]
)
def test_a_rule_folds_only_under_the_same_rule_of_its_own_pool(differs):
    pooled = rule(key=None, pool="ams", keys=3)
    assert shown([pooled, rule(pool="ams")])[0].startswith("1 rule, and 1 folded")
    assert shown([pooled, rule(pool="ams") | differs])[0] == "2 rules"


def test_a_significant_rule_shows_its_window_and_its_way():
    far = rule(
        ["a"], ["c"], window_ms={"from": 20_000, "until": 41_000}, via=["b"], scope="neighbour"
    )
    titles, row = shown([far])[2:4]
    assert "a ⇒ c on a neighbour via b" in row
    assert row[titles.index("WINDOW") :].startswith("20 to 41 s")


def test_a_group_is_not_taken_for_an_episode():
    assert shown([group()])[2:8] == [
        "1 group",
        "",
        "KEY  GROUP                 SUPPORT  LIFT  TOGETHER",
        "sw1  bgp_down + link_down       30   900  within 2 s",
        "",
        "No episodes.",
    ]
    assert table.change_line(group()).split()[:2] == ["new", "group"]
    assert list(table.lines([], None, ("group",))) == ["No groups."]


def test_open_warnings_come_soonest_first_and_then_the_closed():
    hit = warning("m1", state="hit", came_at=rfc3339(START_MS + 31_000))
    listed = [hit, warning("m2", lags_ms=(79_200_000, 93_600_000)), warning("m3")]
    assert list(table.lines(listed, None, ("warning",)))[2:] == [
        "KEY  EXPECT  PROBABILITY  RAISED (UTC)         IN          BY (UTC)             STATE           BECAUSE",
        "m3   fail            79%  2026-03-01 10:00:00  20 to 60 s  2026-03-01 10:01:00  open            error2 and error3",
        "m2   fail            79%  2026-03-01 10:00:00  22 to 26 h  2026-03-02 12:00:00  open            error2 and error3",
        "m1   fail            79%  2026-03-01 10:00:00  20 to 60 s  2026-03-01 10:01:00  hit after 31 s  error2 and error3",
    ]


def test_an_incident_is_a_row_with_its_root_and_symptoms():
    assert list(table.lines([incident(FLOOD)], None, ("incident",)))[2:] == [
        "KEY    ROOT      BEGAN (UTC)          STATE  ALARMS  KEYS  LASTED  SYMPTOMS",
        "core1  psu_fail  2026-03-01 10:00:00  open       46     3    40 s  uplink_down on leaf1, leaf2; bgp_down on leaf1; fan_fast",
    ]


def test_an_incident_is_a_tree_of_what_led_to_what():
    whole = [
        "psu_fail on core1  2026-03-01 10:00:00 UTC",
        "├─ uplink_down on leaf1  +20 s, 42 times",
        "│  └─ bgp_down on leaf1  +30 s",
        "├─ uplink_down on leaf2  +21 s",
        "└─ fan_fast  +40 s",
    ]
    assert list(incidents.tree(incident(FLOOD))) == whole
    assert list(incidents.tree(incident(FLOOD), most=2)) == [*whole[:2], "… and 3 more"]


def test_a_long_chain_is_drawn_whole_and_stays_on_the_screen():
    chain = [("k", f"t{n}", n, 1, n - 1 if n else None) for n in range(2000)]
    lines = list(incidents.tree(incident(chain)))
    assert len(lines) == 2000
    assert max(map(len, lines)) < 80


@pytest.mark.parametrize("width", [None, 20])
def test_control_characters_are_spelled_out_in_warnings_and_incidents(width):
    name = "a\x1b[2J\nb"
    flood = incident([(name, name, 0, 1, None), ("k" + name, name, 1, 1, 0)])
    records = [warning(name, name), flood]
    lines = [*table.lines(records, width, ("warning", "incident")), *incidents.trees([flood])]
    assert all(line.isprintable() for line in [*lines, *map(table.change_line, records)])
