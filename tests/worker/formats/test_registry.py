import base64
import logging
import time
import uuid

import orjson
import pytest

from foreshock_worker.errors import UsageError
from foreshock_worker.formats.events import Events
from foreshock_worker.formats.rejection import Unavailable
from foreshock_worker.formats.schemas import registry as client
from foreshock_worker.formats.sources import topic_decoder
from foreshock_worker.formats.times import NEVER_MS
from tests.worker.formats.samples import (
    AT,
    AT_MS,
    accepted,
    config,
    decode,
    message,
    rejected,
    rows,
)
from tests.worker.formats.schemas import ALARM_AVRO, avro, framed, register

PLAIN = {"key": "sw1", "type": "down", "time": AT_MS}
BODY = avro(ALARM_AVRO, PLAIN)
ROW = ("sw1", "down", AT)


def flags(registry):
    register(registry, 1, ALARM_AVRO, subject="events-value")
    return ["--input-format", "avro", "--schema-registry", registry.url]


def test_a_schema_is_asked_for_once(registry):
    assert decode([framed(1, BODY)] * 50, *flags(registry))[0] == [ROW] * 50
    assert len(registry.requests) == 1


def test_a_schema_may_be_named_in_a_header(registry):
    given, guid = flags(registry), uuid.uuid4()
    registry.answers[f"/schemas/guids/{guid}"] = registry.answers["/schemas/ids/1"]
    for name in (b"\1" + guid.bytes, framed(1, b"")):
        assert accepted(message(BODY, headers=[("__value_schema_id", name)]), *given) == [ROW]


def test_json_schema_is_read_with_or_without_the_registry(registry):
    register(registry, 2, {"type": "object"}, "JSON")
    payload = framed(2, orjson.dumps(PLAIN))
    assert accepted(payload) == accepted(payload, "--schema-registry", registry.url) == [ROW]
    assert (
        rejected(framed(3, payload[5:]), "--schema-registry", registry.url)[0] == "unknown_schema"
    )


def test_a_key_is_read_by_its_own_schema(registry):
    fields = [{"name": "host", "type": "string"}, {"name": "port", "type": "int"}]
    record = {"type": "record", "name": "Key", "fields": fields}
    value = framed(1, avro(ALARM_AVRO, PLAIN | {"key": None}))
    keys = [('"string"', "sw1"), ('"long"', 77), (record, {"host": "sw1", "port": 7})]
    messages = []
    for schema_id, (schema, key) in enumerate(keys, 2):
        register(registry, schema_id, schema)
        body = avro(schema if schema is record else schema.strip('"'), key)
        messages.append(message(value, key=framed(schema_id, body)))
    assert [key for key, _, _ in decode(messages, *flags(registry))[0]] == ["sw1", "77", "sw1/7"]


def test_a_source_inherits_the_registry(registry, write):
    path = write("f.toml", 'sources = [{topics = "events", input_format = "avro"}]')
    assert accepted(framed(1, BODY), "--config", path, *flags(registry)[2:]) == [ROW]


@pytest.mark.parametrize(
    "failure",
    [(503, {}), (401, {"error_code": 401}), (404, {"error_code": 404}), (200, "a login page")],
)
def test_a_registry_that_cannot_answer_means_waiting(registry, monkeypatch, failure):
    decoder, events = topic_decoder("events", config(*flags(registry))), Events()
    register(registry, 2, ALARM_AVRO)
    batch = [message(framed(1, BODY)), message(framed(2, BODY))]
    decoder.decode_batch(batch[:1], events, NEVER_MS)
    registry.failure = failure
    monkeypatch.setattr(client, "RETRY_S", 60)
    for _ in range(20):
        with pytest.raises(Unavailable):
            decoder.decode_batch(batch, events, NEVER_MS)
    assert rows(events) == [ROW] and len(registry.requests) == 2

    registry.failure, later = None, time.monotonic() + 60
    monkeypatch.setattr(client, "monotonic", lambda: later)
    assert not decoder.decode_batch(batch, events, NEVER_MS).rejected
    assert rows(events) == [ROW] * 3


def test_a_flood_of_unknown_schemas_is_rejected_cheaply_and_lets_known_ones_by(
    registry, monkeypatch
):
    monkeypatch.setattr(client, "monotonic", lambda: 1.0)
    flood = [framed(100 + number % 2500, BODY) for number in range(5000)]
    messages = [message(each, topic="events") for each in [*flood, framed(1, BODY)]]
    found, outcome = decode(messages, *flags(registry))
    assert found == [ROW]
    assert [reason for _, reason, _ in outcome.rejected] == ["unknown_schema"] * 5000
    assert len(registry.requests) <= client.MOST_MISSES + 3


def test_a_schema_that_cannot_be_used_is_a_rejection(registry):
    register(registry, 2, {"type": "unheard-of"})
    reason, detail = rejected(framed(2, BODY), *flags(registry))
    assert reason == "unknown_schema" and "not a valid Avro schema" in detail


@pytest.mark.parametrize("way", ["url", "property", "file"])
def test_credentials_are_sent_and_never_shown(registry, write, caplog, way):
    caplog.set_level(logging.DEBUG)
    given = flags(registry)
    given += {
        "url": ["--schema-registry", registry.url.replace("//", "//me:hunter%402@")],
        "property": ["--schema-registry-property", "basic.auth.user.info=me:hunter@2"],
        "file": [
            "--schema-registry-from-file",
            f"basic.auth.user.info={write('p', 'me:hunter@2')}",
        ],
    }[way]
    registry.failure = 401, {"error_code": 401, "message": "hunter@2 is wrong"}
    with pytest.raises(Unavailable) as failed:
        decode([framed(1, BODY)], *given)
    assert registry.requests[0][1] == f"Basic {base64.b64encode(b'me:hunter@2').decode()}"
    assert "401" in str(failed.value) and "hunter" not in str(failed.value) + caplog.text


@pytest.mark.parametrize("name", ["avro", "protobuf"])
def test_a_format_with_no_schema_says_which_settings_give_one(name):
    with pytest.raises(UsageError, match="--schema-registry or --schema-file"):
        decode([], "--input-format", name)
