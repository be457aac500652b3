import base64

import pytest

from foreshock_worker.errors import UsageError
from tests.worker.formats.samples import AT, AT_MS, accepted, decode, read, rejected
from tests.worker.formats.schemas import (
    ALARM_DESCRIPTOR,
    ALARM_PROTO,
    framed,
    protobuf_alarm,
    register,
)

BODY = protobuf_alarm("sw1", "down", AT_MS)
ROW = ("sw1", "down", AT)
COMMON = 'syntax = "proto3"; package common; message Device { map<string, string> labels = 1; }'
RICH = """syntax = "proto3";
import "common/device.proto";
import "confluent/meta.proto";
import "google/protobuf/wrappers.proto";
message Other {}
message Outer {
  enum Kind { DOWN = 0; UP = 1; }
  message Alarm {
    common.Device device = 1;
    Kind type = 2;
    int64 time = 3;
    oneof where { google.protobuf.StringValue site = 4; int32 rack = 5; }
    repeated Alarm causes = 6;
  }
}"""
# The places of Outer and of its Alarm, after their count. Each is written doubled.
OUTER_ALARM = bytes([4, 2, 0])


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def nested(number, body):
    return bytes([number << 3 | 2]) + varint(len(body)) + body


def through(registry):
    return ["--input-format", "protobuf", "--schema-registry", registry.url]


def test_a_schema_is_read_as_source_or_compiled(registry):
    register(registry, 1, ALARM_PROTO, "PROTOBUF")
    register(
        registry, 2, base64.b64encode(ALARM_DESCRIPTOR.SerializeToString()).decode(), "PROTOBUF"
    )
    later_field = nested(9, b"not in the schema")
    messages = [framed(1, b"\0" + BODY), framed(2, b"\2\0" + BODY + later_field)]
    assert decode(messages, *through(registry))[0] == [ROW, ROW]


def test_imports_nested_types_maps_enums_and_defaults_are_read(registry):
    register(registry, 1, COMMON, "PROTOBUF", "device")
    register(registry, 2, RICH, "PROTOBUF", references={"common/device.proto": "device"})
    timeless = nested(1, nested(1, nested(1, b"host") + nested(2, b"sw1")))
    timeless += nested(4, nested(1, b"oslo"))
    deep = b""
    for _ in range(200):
        deep = nested(6, deep)
    bodies = [timeless + b"\x18" + varint(AT_MS), timeless, deep, b"\xff"]
    messages = [framed(2, OUTER_ALARM + body) for body in bodies] + [framed(2, b"\2\x10")]
    fields = ["--key-field", "device.labels.host", "--pool", "site", "--where", "rack="]
    found, outcome = decode(messages, *through(registry), *fields)
    assert found == [("sw1", "DOWN", AT, "oslo")]
    reasons = [reason for _, reason, _ in outcome.rejected]
    assert reasons == ["no_time", "too_deep", "malformed", "malformed"]


def test_a_schema_that_does_not_compile_is_a_rejection(registry):
    register(registry, 1, 'syntax = "proto3"; import "../secret.proto";', "PROTOBUF")
    reason, detail = rejected(framed(1, b"\0"), *through(registry))
    assert reason == "unknown_schema" and "not a valid Protobuf schema" in detail


def test_a_schema_file_reads_bare_messages_and_files_of_them(write):
    schema = write("alarm.proto", ALARM_PROTO.replace("message", "message First {} message", 1))
    flags = ["--input-format", "protobuf", "--schema-file", f"{schema}:Alarm"]
    assert accepted(BODY, *flags) == [ROW]
    assert read(write("a.pb", (varint(len(BODY)) + BODY) * 2), *flags[2:]) == [ROW, ROW]


def test_a_missing_schema_file_is_named():
    with pytest.raises(UsageError, match=r"schema-file: no\.proto: No such file"):
        decode([], "--input-format", "protobuf", "--schema-file", "no.proto")
