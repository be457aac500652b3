import random
from contextlib import suppress

import pytest
from confluent_kafka import KafkaException

from tests.kafka.waiting import wait_for
from tests.worker.commands.test_mine import cascades, table
from tests.worker.formats.samples import AT_MS


def test_it_shows_the_first_events_the_counts_the_range_and_the_rejections(foreshock, write):
    path = write("a.csv", table([("a", "x", 60), ("b", "x", 0), ("b", "y", "soon"), ("b", "z", 9)]))
    code, out, _ = foreshock("inspect", path)
    assert code == 0
    assert "3 events, from 1970-01-01T00:00:00.000Z to 1970-01-01T00:01:00.000Z" in out
    assert "1970-01-01T00:01:00.000Z  a    x\n" in out
    assert "2 types\n  2  x\n  1  z\n" in out
    assert "2 keys\n  2  b\n  1  a\n" in out
    assert "Rejected: 1 bad_time" in out and "line 4: 'soon'" in out


def test_it_exits_2_when_nothing_can_be_read(foreshock, write):
    code, out, _ = foreshock("inspect", write("a.jsonl", '{"alarm": "a", "time": 1}'))
    assert code == 2
    assert "the fields are alarm, time" in out


def test_it_names_flaps_heartbeats_and_clears_and_no_other_type(foreshock, write):
    pick = random.Random(1)
    rows = cascades() + [("sw1", "keep alive", 300 * n) for n in range(50)]
    rows += [("sw1", "flap", 9000 * (n // 20) + pick.uniform(0, 30)) for n in range(100)]
    rows += [("sw1", name, 5) for name in ("linkUp", "backup", "NodeNotReady", "start_up_failed")]
    rows += [("sw1", "linkDown", 4), ("sw1", "Pressure above normal", 6)]
    hints = foreshock("inspect", write("a.csv", table(rows))).out.partition("Worth a look\n")[2]
    flap, heartbeat, clear = hints.splitlines()
    assert "flap flaps" in flap and "--debounce 5s" in flap
    assert "every 5 min" in heartbeat and "--ignore 'keep alive'" in heartbeat
    assert "--ignore linkUp" in clear


def test_it_names_the_column_that_marks_clears_until_they_are_left_out(foreshock, write):
    rows = ["time;type;Alarm State;Power", "1;los;Raised;OK", "9;los;Cleared;OK"]
    path = write("a.csv", "\n".join(rows))
    [hint] = foreshock("inspect", path).out.partition("Worth a look\n")[2].splitlines()
    assert "50% of the first rows" in hint and hint.endswith("--where 'Alarm State!=Cleared'")
    assert "Worth a look" not in foreshock("inspect", path, "--where", "Alarm State!=Cleared").out


def test_it_names_a_nested_field_that_marks_clears(foreshock, write):
    line = '{"time": 1, "type": "%s", "alert": {"status": "%s"}}\n'
    path = write("a.jsonl", line % ("down", "firing") + line % ("down", "resolved"))
    out = foreshock("inspect", path).out
    assert "--where 'alert.status!=resolved'" in out


@pytest.mark.parametrize("command", ["mine", "inspect"])
@pytest.mark.parametrize(
    ("states", "advised"),
    [
        (["on", "off"], "state!=off"),
        (["Kommen", "Gehen"], "state!=Gehen"),
        ([0, 2, 1], "'state!=1|2'"),
        (["RESOLVED", "RESOLVED", "PROBLEM"], None),
        (["OK", "PROBLEM"], None),
        (["minor", "major"], None),
    ],
)
def test_only_rows_that_follow_a_raise_are_taken_for_clears(
    foreshock, write, command, states, advised
):
    rows = [f"{n * 50 + at},sw{n},los,{it}" for n in range(12) for at, it in enumerate(states)]
    _, out, err = foreshock(command, write("a.csv", "\n".join(["time,key,type,state", *rows])))
    assert advised in out + err if advised else "--where" not in out + err


def test_free_text_leads_to_templates_which_are_shown_with_examples(foreshock, write):
    path = write("a.csv", table(("k", f"disk {n} is full", n) for n in range(30)))
    assert "such as 'disk 0 is full': add --templates" in foreshock("inspect", path).out
    assert "--templates" in foreshock("mine", path, "--rules", "none").err
    out = foreshock("inspect", path, "--templates").out
    assert "1 template\n  30  disk <*> is full\n        as in: disk 0 is full\n" in out
    assert "--templates" not in out
    assert "--ignore 'disk <[*]> is full'" in out


def test_a_name_cannot_drive_the_terminal(foreshock, write):
    path = write("a.csv", table([("a", "\x1b[2Jx", 1), ("a", "b", "\x1b[2J")]))
    for name in ("inspect", "mine"):
        _, out, err = foreshock(name, path)
        assert "\x1b" not in out + err
        assert "\\x1b[2J" in out + err


def test_a_topics_latest_messages_are_read_and_no_offset_is_committed(foreshock, site):
    site.send([("a", "old", AT_MS)] * 30, partition=0)
    site.send([("a", "new", AT_MS)] * 8, partition=0)
    site.send([("b", "ahead", 4 * 10**12)], partition=1)
    site.send_raw([b"\0\0\0\0\x07avro", None], partition=1)
    code, out, _ = foreshock("inspect", *site.flags, "--topics", site.topic, "--last", 11)
    assert code == 0
    assert "Read 11 messages" in out and "1 type\n  8  new\n" in out
    assert "1 future, 1 wrong_encoding" in out and "partition 1, offset 1" in out
    assert "1 with a null value" in out
    places, offsets = site.cluster.every_partition([site.topic]), []

    def ask():
        with suppress(KafkaException):  # A new broker's group coordinator takes a while to load.
            offsets.extend(site.cluster.committed_offsets("reader", places).values())
        return offsets

    wait_for(ask, "the group's offsets")
    assert max(offsets) < 0


def test_an_empty_topic_has_no_events(foreshock, site):
    code, out, _ = foreshock("inspect", *site.flags, "--topic", site.topic)
    assert code == 0
    assert "No events." in out


@pytest.mark.kafka
def test_a_missing_topic_is_named_and_not_created(foreshock, real_site):
    code, _, err = foreshock("inspect", *real_site.flags, "--topic", real_site.topic + "s")
    assert code == 2
    assert f"did you mean {real_site.topic}?" in err
    assert real_site.cluster.partitions(real_site.topic + "s") == 0
    unlike_any = foreshock("inspect", *real_site.flags, "--topic", "zzzzzz")
    assert "give a file, or name a topic" in unlike_any.err
