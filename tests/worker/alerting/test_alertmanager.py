from contextlib import closing
from threading import Barrier, Event

import pytest

from foreshock.values import read_settings
from foreshock_worker import cli
from foreshock_worker.alerting.alertmanager import LONGEST_BACKLOG, Alertmanager
from foreshock_worker.alerting.settings import Alerting
from tests.kafka.waiting import wait_for
from tests.worker.alerting.receiver import post, receiving

ALERT = {"labels": {"id": "1"}}


@pytest.mark.parametrize("path", ["/am", "/am/", "/am/api/v2/alerts"])
def test_alerts_go_to_the_v2_api_under_any_prefix(path):
    with receiving() as server:
        assert post([server.url + path], [ALERT] * 450)
    assert server.alerts == [ALERT] * 450
    assert {request.path for request in server.requests} == {"/am/api/v2/alerts"}


@pytest.mark.parametrize("status", [301, 400, 401, 429, 503])
def test_only_a_success_counts_as_delivered(status):
    with receiving(status) as server:
        assert not post([server.url], [ALERT])


def test_every_member_of_a_cluster_is_told_and_one_suffices():
    with receiving() as first, receiving(503) as broken, receiving() as last:
        assert post([first.url, broken.url, last.url], [ALERT])
    assert first.alerts == last.alerts == [ALERT]


def test_no_member_waits_for_anothers_reply():
    with receiving() as first, receiving() as second:
        first.before_reply = second.before_reply = Barrier(2, timeout=5).wait
        assert post([first.url, second.url], [ALERT])
    assert first.alerts == second.alerts == [ALERT]


def test_a_silent_member_delays_no_later_post_and_its_backlog_is_bounded():
    may_reply = Event()
    with receiving() as silent, receiving() as sound:
        silent.before_reply = may_reply.wait
        with closing(Alertmanager([silent.url, sound.url])) as cluster:
            assert all(cluster.post([{"n": n}]) for n in range(20))
            assert (len(sound.alerts), silent.alerts) == (20, [])
            may_reply.set()
            wait_for(lambda: len(silent.alerts) == LONGEST_BACKLOG, "the backlog")
    assert silent.alerts == sound.alerts[:LONGEST_BACKLOG]


def test_a_password_need_not_be_utf8():
    with receiving() as server:
        post([server.url.replace("//", "//me:%2F%ff@")], [ALERT])
    assert server.requests[0].headers["Authorization"] == "Basic bWU6L/8="


def test_a_password_is_sent_and_never_logged(caplog):
    with receiving(401) as server:
        post([server.url.replace("//", "//me:s3cr%40t@")], [ALERT])
    assert server.requests[0].headers["Authorization"] == "Basic bWU6czNjckB0"
    assert "status 401" in caplog.text
    assert "s3cr" not in caplog.text


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ([], "say where alerts go"),
        (["--alertmanager", "127.0.0.1:9093"], "expected a URL"),
        (["--alertmanager", "http://me:s3cret@127.0.0.1:port"], "expected a URL"),
        (["--alertmanager", "http://me:s3cret@127.0.0.1/a b"], "expected a URL"),
        (["--label", "source=me"], "already has the label source"),
        (["--on", "warnings", "--label", "kind=x"], "already has the label kind"),
        (["--on", "rules,warning"], "--on: expected one of"),
        (["--page-url", "http://me:s3cret@127.0.0.1:6070"], "no password"),
        (["--label", "no name=x"], "expected NAME=VALUE"),
    ],
)
def test_a_wrong_call_is_refused_with_its_cause(flags, cause, capsys):
    assert cli.main(["alert", *flags]) == 2
    said = capsys.readouterr().err
    assert cause in said
    assert "s3cret" not in said


@pytest.mark.parametrize("password", ["4711/s3cret", "/s3cret", "4711?s3cret", "4711#s3cret"])
def test_a_password_that_would_pass_for_a_port_is_refused_and_not_repeated(password):
    with pytest.raises(ValueError, match="percent-encode") as refusal:
        read_settings(Alerting, {"alertmanager": [f"http://ops:{password}@am:9093"]})
    assert "4711" not in str(refusal.value)
    assert "s3cret" not in str(refusal.value)


@pytest.mark.parametrize("host", ["a..b", ".a", "a" * 64, "a..b[::1]", "[::1]a..b", "", "é"])
def test_a_host_that_no_socket_would_take_is_refused(host):
    with pytest.raises(ValueError, match="expected a URL"):
        read_settings(Alerting, {"alertmanager": [f"http://{host}:9093"]})


@pytest.mark.parametrize(
    "url", ["http://am", "HTTPS://am.example.:443/", "http://[::1]:9093", "http://a:1%2F@@a_m/%40"]
)
def test_a_usual_url_is_accepted(url):
    assert read_settings(Alerting, {"alertmanager": [url]}).alertmanager == (url,)
