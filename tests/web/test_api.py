"""`foreshock serve` as a program sees it, on the embedded broker."""

import socket

import pytest

from foreshock_worker.kafka.embedded import embedded_broker
from tests.kafka.site import Site
from tests.kafka.waiting import wait_for
from tests.web.samples import hit, link, miss, pooled
from tests.web.served import Served, with_topics
from tests.worker.output.samples import FLOOD, START_MS, episode, group, incident, warning

RULES = [link("fan", "heat"), link("heat", "reset", "sw2"), pooled("fan", "heat")]
RETIRED = link("old", "news", change="retired", reason="aged_out")
WARNINGS = [warning(f"m{n}", lags_ms=(0, 1000 * (30 - n))) for n in range(25)]
CLOSED = [hit("m1", at_ms=START_MS - 2), miss("m1", "stall", at_ms=START_MS - 1)]
INCIDENTS = [incident(FLOOD), incident(at_ms=0, state="closed")]


def ids(records):
    return [record["id"] for record in records]


@pytest.fixture(scope="module")
def site():
    with embedded_broker() as address, Site(address) as site:
        yield site


@pytest.fixture(scope="module")
def served(site):
    with Served(with_topics(site), "--serve-hosts", "Ops.example.com") as served:
        served.ready().publish(
            [*RULES, RETIRED, episode(), group(), *WARNINGS, *CLOSED, *INCIDENTS]
        )
        yield served
        served.stop()


def test_the_lists_hold_whole_records_that_are_live_or_open(served):
    assert served.json("api/rules") == {"items": [RULES[2], *RULES[:2]], "next": None}
    assert served.json("api/groups")["items"] == [group()]
    assert served.json("api/warnings")["items"] == WARNINGS[::-1]
    assert served.json("api/incidents")["items"] == INCIDENTS[:1]


@pytest.mark.parametrize(
    ("path", "records"),
    [
        ("rules?key=sw1", RULES[:1]),
        ("rules?key=sw", []),
        ("rules?key=sw*&type=reset", RULES[1:2]),
        ("rules?state=retired", [RETIRED]),
        ("warnings?key=m1", WARNINGS[1:2]),
        ("warnings?key=m1&key=m2", [WARNINGS[2], WARNINGS[1]]),
        ("warnings?state=hit", CLOSED[:1]),
        ("warnings?state=closed", CLOSED[::-1]),
        ("warnings?state=all&key=m1&type=fail", [WARNINGS[1], CLOSED[0]]),
        ("incidents?key=leaf2&type=bgp_*", INCIDENTS[:1]),
        ("incidents?state=all", INCIDENTS),
    ],
)
def test_a_list_is_filtered(served, path, records):
    assert served.ids(f"api/{path}") == ids(records)


def test_following_the_cursor_gives_each_record_once(served):
    pages = [served.json("api/warnings?limit=5")]
    while cursor := pages[-1]["next"]:
        pages.append(served.json(f"api/warnings?limit=5&cursor={cursor}"))
    assert [len(page["items"]) for page in pages] == [5] * 5
    assert [item for page in pages for item in page["items"]] == WARNINGS[::-1]


@pytest.mark.parametrize(
    ("path", "status", "words"),
    [
        ("rules?state=hit", 400, "state: expected one of live, retired"),
        ("rules?limit=0", 400, "limit: expected a number from 1 to 1000"),
        ("rules?cursor=7", 400, "cursor: expected"),
        ("rules?keys=a", 400, "did you mean key?"),
        ("warnings/none", 404, "no warning 'none'"),
    ],
)
def test_a_wrong_question_is_told_why(served, path, status, words):
    assert served.get(f"api/{path}")[0] == status
    assert words in served.json(f"api/{path}")["error"]


def test_nothing_can_be_written(served):
    assert {served.get("api/rules", method)[0] for method in ("POST", "PUT", "DELETE")} == {405}


@pytest.mark.parametrize("path", ["", "api/rules", "changes"])
def test_only_its_own_host_names_are_answered(served, path):
    own = ["localhost:6070", "127.0.0.1", "[::1]:80", "ops.example.com", "OPS.example.com:443"]
    foreign = ["example.com", "localhost.example.com:6070", "127.0.0.1.example.com", ""]
    assert {served.get(path, Host=host)[0] for host in own} == {200}
    assert {served.get(path, Host=host)[0] for host in foreign} == {403}


def test_an_unreadable_record_is_counted_and_costs_no_other(served):
    for value in (b"?", b'{"version": 1, "kind": "warning"}', b'{"version": 99}'):
        served.write("warning", "bad", value)
    served.publish([miss("after")])
    wait_for(lambda: served.json("api/status")["unreadable"] == 3, "all three to be counted")
    assert served.json("api/status")["state"] == "live"
    assert "upgrade foreshock" in served.log
    served.withdraw([miss("after")])


def test_by_default_it_waits_for_the_topics_and_refuses_foreign_hosts(site):
    with Site(site.brokers) as fresh, Served(fresh) as served:
        assert served.get("", Host="example.com")[0] == 403
        assert served.get("healthz", Host="example.com")[0] == 200
        with_topics(fresh)
        served.ready().publish(RULES)
        assert len(served.ids("api/rules")) == 3


def test_a_port_that_is_taken_is_named(site):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        address = f"127.0.0.1:{taken.getsockname()[1]}"
        done = site.command("serve", "--serve-listen", address)
    assert done.returncode == 1
    assert f"serve-listen: cannot listen on {address}" in done.stderr
