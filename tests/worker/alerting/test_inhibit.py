"""What `foreshock inhibit` chooses. tests/stack/test_inhibit.py runs it on Alertmanager."""

from graphlib import TopologicalSorter
from random import Random

import pytest

from foreshock_worker import cli
from foreshock_worker.alerting import inhibit_rules
from foreshock_worker.alerting.inhibiting import Inhibiting, choose
from tests.worker.output.commands import publish
from tests.worker.output.samples import episode, group, rule


def written(findings, **settings):
    settings = Inhibiting(**settings)
    return list(inhibit_rules.lines(choose(findings, settings).inhibitions, settings))[2:]


def targets(findings, **settings):
    return [line.split(": ")[1] for line in written(findings, **settings) if "target_" in line]


def test_a_rule_holds_back_its_symptom_on_its_own_keys_and_gives_its_evidence():
    assert written([rule(["a"], ["b"]), rule(["a"], ["b"], key="sw.2"), group(), episode()]) == [
        "inhibit_rules:",
        "",
        "  # On sw.2, a is followed by b. Lift 42.",
        "  # On sw1, a is followed by b. Lift 42.",
        """  - source_matchers: ['alertname="a"', 'source!="foreshock"']""",
        "    target_matchers: "
        r"""['alertname="b"', 'instance=~"sw\\.2|sw1"', 'source!="foreshock"']""",
        "    equal: ['instance']",
    ]


def test_a_pools_rule_holds_on_every_key_of_the_pool():
    own = rule(["a"], ["b"])
    everywhere = own | {"key": None, "pool": "all"}
    assert targets([own, everywhere]) == [
        """['alertname="b"', 'instance!=""', 'source!="foreshock"']"""
    ]
    in_sites = [own | {"key": None, "pool": "ams"}, own | {"pool": "ams"}, own | {"pool": "fra"}]
    pooled, elsewhere = targets(in_sites, pool_label="site")
    assert """'instance!=""', 'site="ams"'""" in pooled
    assert """'instance="sw1"', 'site="fra"'""" in elsewhere


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"antecedent": ["a", "c"]}, "more than two types"),
        ({"scope": "neighbour"}, "across keys"),
        ({"key": None, "pool": "ams"}, "--pool-label"),
        ({"lift": 4.9}, "--min-lift"),
        ({"lead_time_ms": {"p50": 3_600_001}}, "--max-symptom-lag"),
        ({"consequent": ["a"]}, "cycle"),
    ],
)
def test_what_cannot_be_written_safely_is_left_out_with_its_reason(fields, reason):
    findings = [rule(["a"], ["b"]) | fields]
    assert written(findings) == ["inhibit_rules: []"]
    (told,) = choose(findings, Inhibiting()).left_out
    assert reason in told


def test_the_weakest_link_of_a_cycle_goes():
    ring = [rule(["a"], ["b"]), rule(["b"], ["c"], support=9), rule(["c"], ["a"], key="sw2")]
    assert {each[:2] for each in choose(ring, Inhibiting()).inhibitions} == {("a", "b"), ("c", "a")}


@pytest.mark.parametrize("seed", range(10))
def test_no_set_of_rules_gives_a_cycle(seed):
    random, order = Random(seed), TopologicalSorter()
    pairs = [random.choices("abcdefgh", k=2) for _ in range(40)]
    rules = [
        rule([a], [b], key=random.choice("xy"), support=random.randint(5, 30)) for a, b in pairs
    ]
    for cause, symptom, _ in choose(rules, Inhibiting()).inhibitions:
        order.add(symptom, cause)
    assert len(list(order.static_order())) == 8


def test_it_mines_files(tmp_path, capsys):
    random, rows = Random(1), ["key,type,time"]
    for day in range(20):
        start = 1_772_000_000 + day * 86_400 + random.randrange(80_000)
        rows += [f"sw1,psu_fail,{start}", f"sw1,link_down,{start + random.randint(18, 22)}"]
    (tmp_path / "a.csv").write_text("\n".join(rows))
    assert cli.main(["inhibit", str(tmp_path / "a.csv"), "--key-label", "device"]) == 0
    printed = capsys.readouterr().out
    assert "20 times in 20" in printed
    assert """target_matchers: ['alertname="link_down"', 'device="sw1"'""" in printed


def test_it_takes_the_live_rules(site):
    publish(site, rule(["a"], ["b"]), rule(["c"], ["d"], change="retired"), rule())
    done = site.command("inhibit")
    assert done.stdout.count("source_matchers") == 1
    assert "Left out 1 rule: more than two types" in done.stderr
