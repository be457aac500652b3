import pytest

from benchmarks.speed.formats import LOGS, grouping_accuracies
from foreshock.values import SettingError
from tests.worker.formats.samples import AT, accepted


def template(text, *flags):
    return accepted({"key": "k", "type": text, "time": AT}, "--templates", *flags)[0][1]


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        (
            "Failed password for root from 10.0.0.7 port 22",
            "Failed password for <*> from <*> port <*>",
        ),
        ("session opened for user bob by (uid=0)", "session opened for user <*> by (uid=<*>)"),
        ("login user='bob' host=db reason=timeout", "login user='<*>' host=<*> reason=timeout"),
        ("link to fe80::ab:cd on aa:bb:0c:dd lost.", "link to <*> on <*> lost."),
        ("cannot open /etc/passwd: I/O error", "cannot open <*>: I/O error"),
        ("GET /a?b=c&d=e took 5 ms", "GET <*> took <*> ms"),
        ("freed 1.5 GiB at Sun Mar  1 10:00:00 2026", "freed <*> at <*>"),
        ("connection from 10.0.0.7 (db.example.net) closed", "connection from <*> closed"),
        ("mail for bob@example deferred\n", "mail for <*> deferred"),
        ("x " * 5000, ("x " * 150).strip()),
        (7031, "7031"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_changes_is_masked(text, masked):
    assert template(text) == masked


@pytest.mark.parametrize(
    ("text", "one", "other"),
    [
        ("port 7 state={}", "up", "down"),
        ('port 7 state="{}"', "up", "down"),
        ("request done status={}", "200", "500"),
        ("{}: on Gi0/1", "%LINK-3-UPDOWN", "%BGP-5-ADJCHANGE"),
        ("{}: Deny", "%ASA-4-106023", "%ASA-6-302013"),
        ("{}: error", "ORA-00600", "ORA-01555"),
        ("check [{}]", "OK", "FAILED"),
        ("ifOperStatus {}", "up(1)", "down(2)"),
        ("port 7 oper:{}", "up", "dead"),
        ("Alarm '{}' raised", "Fan stopped", "Door open"),
        ("alarm={}", "FanFailure", "PowerLoss"),
        ("caught {}", "java.io.IOException", "java.lang.OutOfMemoryError"),
        ("{}: Failed", "nginx.service", "cron.service"),
        ("link is {}", "up/up", "up/down"),
        ("user {}", "locked", "unknown"),
    ],
)
def test_what_an_operator_tells_apart_stays_apart(text, one, other):
    assert template(text.format(one)) != template(text.format(other))


def test_a_program_or_a_code_before_the_text_is_kept():
    body = {"key": "k", "app": "ospf6d", "id": "4625", "text": "area 7 is down", "time": AT}
    found = accepted(body, "--templates", "--type-field", "app+id+text")
    assert found[0][1] == "ospf6d/4625/area <*> is down"


def test_a_user_can_add_masks():
    flags = ["--mask", r"(?<=queue )\w+", "--mask", "red|blue"]
    assert template("queue mail 7 is red", *flags) == "queue <*> is <*>"
    with pytest.raises(SettingError, match="templates"):
        accepted({}, *flags)
    with pytest.raises(SettingError, match="regular expression"):
        template("a", "--mask", "(")


@pytest.mark.skipif(not LOGS.is_dir(), reason="needs Loghub's samples")
def test_real_logs_are_grouped_as_their_labels_have_them():
    accuracies = grouping_accuracies()
    assert sum(accuracies.values()) / len(accuracies) >= 0.8
