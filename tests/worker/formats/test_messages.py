import gzip

import msgpack
import orjson
import pytest

from foreshock_worker.formats.rejection import (
    DEEPEST_NESTING,
    LARGEST_MESSAGE_BYTES,
    LONGEST_MSGPACK_LIST,
    LONGEST_NAME,
)
from tests.worker.formats.samples import AT, AT_MS, accepted, decode, message, rejected

PLAIN = {"key": "sw1", "type": "down", "time": AT}
ROW = ("sw1", "down", AT)
MSGPACK = ("--input-format", "msgpack")


def test_the_plain_shape_needs_no_settings():
    others = [{"key": "sw1", "event": "down", name: AT} for name in ("timestamp", "ts")]
    assert decode([PLAIN, *others])[0] == [ROW] * 3
    assert accepted(msgpack.packb(PLAIN), *MSGPACK) == [ROW]


@pytest.mark.parametrize(
    ("field", "body", "key"),
    [
        ("a.b.c", {"a": {"b": {"c": "x"}}}, "x"),
        ("a.b.c", {"a.b.c": "x"}, "x"),
        ("a.b.c", {"a": {"b.c": "x"}}, "x"),
        ("a.b.c", {"a": {"b": 1}, "a.b": {"c": "x"}}, "x"),
        ("a.1.b", {"a": [{}, {"b": "x"}]}, "x"),
        ("a|b|c", {"a": None, "b": "", "c": "x"}, "x"),
        ("a|b", {"a": 0, "b": "x"}, "0"),
        ("a+b", {"a": "sw1", "b": 7}, "sw1/7"),
        ("a+b|c", {"a": "sw1", "c": "x"}, "x"),
        ("a+b", {"a+b": "x"}, "x"),
        ("a+b?+c?", {"a": "sw1", "c": "x"}, "sw1/x"),
        ("a", {"a": ["y", "x"]}, "x,y"),
        ("a", {"a": 7.0}, "7"),
        ("a", {"a": 7.5}, "7.5"),
        ("a", {"a": True}, "true"),
        ("none", {}, "all"),
    ],
)
def test_a_field_finds_its_value(field, body, key):
    assert accepted(PLAIN | body, "--key-field", field) == [(key, "down", AT)]


def test_the_kafka_key_serves_only_a_message_with_no_key():
    keyless = {"type": "down", "time": AT}
    found, outcome = decode([message(PLAIN, key=b"k"), message(keyless, key=b"k"), keyless])
    assert [key for key, _, _ in found] == ["sw1", "k"]
    assert [reason for _, reason, _ in outcome.rejected] == ["no_key"]


def test_the_kafka_timestamp_is_used_only_when_asked_for():
    stamped = message({"key": "sw1", "type": "down"}, timestamp=(1, AT_MS))
    assert rejected(stamped)[0] == "no_time"
    assert accepted(stamped, "--time-field", "time|@kafka", "--time-unit", "s") == [ROW]


def test_a_list_or_each_holds_several_events():
    assert accepted([PLAIN, PLAIN]) == [ROW, ROW]
    body = {"key": "sw1", "type": "outer", "in": {"list": [{"type": "down", "time": AT}] * 2}}
    assert accepted(body, "--each", "in.list") == [ROW, ROW]
    assert accepted(body, "--each", "in.list", "--type-field", "$.type")[0][1] == "outer"


def test_a_message_is_taken_whole_or_not_at_all():
    broken = [PLAIN | {"site": "a"}, PLAIN | {"type": "noise"}, {"key": "sw1"}]
    found, outcome = decode([broken, PLAIN | {"site": "b"}], "--pool", "site", "--ignore", "noise")
    assert found == [(*ROW, "b")]
    assert outcome.ignored == 0
    assert outcome.rejected[0][2].startswith("item 3: no type")


@pytest.mark.parametrize(
    ("where", "kept"),
    [
        ("level=3", [3, "3", 3.0, [3]]),
        ("level=3|high", [3, "3", 3.0, "high", [3]]),
        ("level!=3", ["high", "03", True, None]),
        ("level=true", [True]),
        ("level=", [None]),
    ],
)
def test_where_keeps_what_matches(where, kept):
    levels = [3, "3", 3.0, "high", "03", True, None, [3]]
    bodies = [PLAIN | {"level": level, "type": repr(level)} for level in levels]
    found, outcome = decode(bodies, "--where", where)
    assert [name for _, name, _ in found] == list(map(repr, kept))
    assert outcome.filtered == len(levels) - len(kept)


def test_null_values_and_ignored_types_are_counted():
    found, outcome = decode([None, PLAIN | {"type": "heartbeat"}, PLAIN], "--ignore", "heart*")
    assert (found, outcome.null, outcome.ignored, outcome.rejected) == ([ROW], 1, 1, [])


def test_the_value_null_is_a_tombstone_even_in_an_envelope():
    found, outcome = decode([b"null", {"schema": None, "payload": None}])
    assert (found, outcome.null, outcome.rejected) == ([], 2, [])


def test_kafka_connects_envelope_is_opened_and_its_old_paths_still_work():
    wrapped = {"schema": {"type": "struct"}, "payload": PLAIN}
    assert accepted(wrapped) == accepted(wrapped, "--type-field", "payload.type") == [ROW]


@pytest.mark.parametrize(
    "written",
    [
        "Küche 1",
        "Ku\u0308che 1",
        " Küche 1\r\n",
        "Küche\xa01",
        "\x1b[1;32mKüche\x1b[0m 1",
        "Küche \t 1\0\0",
        "\ufeff\u200eKü\xadche 1\u200b",
    ],
)
def test_names_that_look_the_same_are_the_same(written):
    body = {"key": written, "type": written, "site": written, "time": AT}
    flags = ["--pool", "site", "--where", "site=Ku\u0308che 1"]
    assert accepted(body, *flags) == [("Küche 1", "Küche 1", AT, "Küche 1")]
    assert accepted(body, "--ignore", "Ku\u0308che*") == []


@pytest.mark.parametrize(
    ("key", "read"),
    [
        (b"sw1", "sw1"),
        (b'"sw1"', "sw1"),
        (b"\0\0\0\0\x09\x06sw1", "sw1"),
        (b'\0\0\0\0\x09"sw1"', "sw1"),
        (b'{"schema": {"type": "string"}, "payload": "sw1"}', "sw1"),
        (b'{"host": "sw1"}', "sw1"),
        (b'{"host":"sw1","port":7}', "sw1/7"),
        (b"{sw1}", "{sw1}"),
        (b"edge", "edge"),
        (b"sw1\0\0", "sw1"),
        *((key, key.hex()) for key in (bytes(range(16)), bytes(range(1, 17)), b"\xff" * 16)),
        *(
            ((number).to_bytes(4, signed=True), str(number))
            for number in (0, 7, 65, 200, -1, 10**6)
        ),
        *(((number).to_bytes(8), str(number)) for number in (7, 200, 70_000_000, 2**40)),
    ],
)
def test_a_kafka_key_is_the_same_however_it_is_written(key, read):
    keyless = message({"type": "down", "time": AT}, key=key)
    assert accepted(keyless) == accepted(keyless, "--key-field", "@key") == [(read, "down", AT)]


def test_a_field_of_a_kafka_key_can_be_named():
    keyed = message(PLAIN, key=b'{"site": "oslo", "port": 7}')
    assert accepted(keyed, "--key-field", "@key.site")[0][0] == "oslo"


def test_only_a_time_past_the_latest_is_in_the_future():
    found, outcome = decode([PLAIN, PLAIN | {"time": AT_MS + 1}], latest_ms=AT_MS)
    assert found == [ROW]
    assert outcome.rejected[0][1] == "future"


def test_a_missing_field_is_rejected_with_the_fields_that_are_there():
    reason, detail = rejected({"alarm": {"name": "down"}, "time": AT})
    assert reason == "no_type"
    assert "alarm.name, time" in detail and "--type-field" in detail
    assert rejected(PLAIN, "--pool", "site")[0] == "no_pool"


@pytest.mark.parametrize(
    ("payload", "flags", "named"),
    [
        (b"\0\0\0\0\x2a\x06abc", (), "Schema Registry framing (schema 42)"),
        (b"\0\0\0\0\x2a\x06abc", MSGPACK, "Schema Registry"),
        (msgpack.packb(PLAIN), (), "--input-format msgpack"),
        (orjson.dumps(PLAIN), MSGPACK, "--input-format json"),
        (gzip.compress(orjson.dumps(PLAIN), mtime=0), (), "gzip"),
    ],
)
def test_another_encoding_is_named(payload, flags, named):
    reason, detail = rejected(payload, *flags)
    assert reason == "wrong_encoding"
    assert named in detail


@pytest.mark.parametrize(
    ("payload", "reason"),
    [
        (b"", "malformed"),
        (b"link down", "malformed"),
        (b"7", "malformed"),
        (b'{"key": "\\ud800", "type": "a", "time": 1}', "malformed"),
        (b'{"key": NaN, "type": "a", "time": 1}', "bad_value"),
        (b'{"key": 123456789012345678901234567890, "type": "a", "time": 1}', "bad_value"),
        (b'{"key": {"a": 1}, "type": "a", "time": 1}', "bad_value"),
        (b'{"key": "k", "type": [{}], "time": 1}', "bad_value"),
    ],
)
def test_bad_json_is_rejected(payload, reason):
    assert rejected(payload)[0] == reason


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        (PLAIN | {1: 2}, "malformed"),
        (PLAIN | {"key": float("nan")}, "bad_value"),
        (PLAIN | {"key": b"\xff"}, "bad_value"),
        (PLAIN | {"type": msgpack.ExtType(5, b"x")}, "bad_value"),
        (PLAIN | {"time": float("inf")}, "bad_time"),
        (PLAIN | {"time": msgpack.Timestamp(2**62)}, "bad_time"),
        (PLAIN | {"pad": [0] * (LONGEST_MSGPACK_LIST + 1)}, "malformed"),
    ],
)
def test_bad_msgpack_is_rejected(body, reason):
    assert rejected(msgpack.packb(body), *MSGPACK)[0] == reason


@pytest.mark.parametrize("field", ["key", "type", "site"])
def test_a_name_may_reach_the_limit_but_not_pass_it(field):
    body = PLAIN | {"site": "a"}
    assert accepted(body | {field: "é" * LONGEST_NAME}, "--pool", "site")
    assert rejected(body | {field: "x" * (LONGEST_NAME + 1)}, "--pool", "site")[0] == "too_long"


def test_a_message_may_reach_the_size_limit_but_not_pass_it():
    payload = orjson.dumps(PLAIN).ljust(LARGEST_MESSAGE_BYTES)
    assert accepted(payload) == [ROW]
    assert rejected(payload + b" ")[0] == "too_large"


def test_nesting_may_reach_the_limit_but_not_pass_it():
    def in_json(depth):
        return orjson.dumps(PLAIN)[:-1] + b',"x":' + b"[" * depth + b"1" + b"]" * depth + b"}"

    def in_msgpack(depth):
        return msgpack.packb(PLAIN | {"x": None})[:-1] + b"\x91" * depth + b"\x01"

    for nested, flags in ((in_json, ()), (in_msgpack, MSGPACK)):
        assert accepted(nested(DEEPEST_NESTING - 1), *flags) == [ROW]
        assert rejected(nested(DEEPEST_NESTING), *flags)[0] == "too_deep"
