"""A real Schema Registry, with confluent-kafka's own serializers writing to it."""

import json
import signal
from datetime import UTC, datetime

import pytest
from confluent_kafka.schema_registry import Schema, SchemaRegistryClient
from confluent_kafka.schema_registry.avro import AvroSerializer
from confluent_kafka.serialization import MessageField, SerializationContext

from tests.kafka.agreement import assert_agrees, mine
from tests.kafka.broker import QUICK_START
from tests.kafka.site import plain
from tests.kafka.traffic import cascades
from tests.kafka.waiting import free_port
from tests.senders import programs
from tests.senders.running import SMALL, running
from tests.worker.formats.schemas import ALARM_AVRO, ALARM_PROTO, framed, protobuf_alarm

pytestmark = pytest.mark.kafka

ANY_OBJECT = '{"$schema": "http://json-schema.org/draft-07/schema#", "type": "object"}'


@pytest.fixture
def registry(tmp_path):
    """Its process and its URL."""
    port = free_port()
    options = ["-Dquarkus.http.host=127.0.0.1", f"-Dquarkus.http.port={port}"]
    command = ["java", *QUICK_START, *options, "-jar", programs.registry()]
    with running(command, tmp_path, lambda log: "Listening on" in log) as process:
        yield process, f"http://127.0.0.1:{port}/apis/ccompat/v6"


def send_avro(site, client, schema, events):
    """The device is only in the Kafka key, which has a schema of its own."""
    of_key, of_value = (
        AvroSerializer(client, '"string"'),
        AvroSerializer(client, json.dumps(schema)),
    )
    for key, name, time_ms in events:
        alarm = {"type": name, "time": datetime.fromtimestamp(time_ms / 1000, UTC)}
        value = of_value(alarm, SerializationContext(site.topic, MessageField.VALUE))
        site.send_raw([value], key=of_key(key, SerializationContext(site.topic, MessageField.KEY)))


def test_a_worker_reads_through_a_registry_and_waits_while_it_is_down(real_site, registry):
    process, url = registry
    client, site = SchemaRegistryClient({"url": url}), real_site
    old, new, packed, texts = (cascades(f"sw{number}") for number in range(4))
    proto_id = client.register_schema("alarms", Schema(ALARM_PROTO, "PROTOBUF"))
    send_avro(site, client, ALARM_AVRO, old)
    added = {"name": "note", "type": ["null", "string"], "default": None}
    send_avro(site, client, ALARM_AVRO | {"fields": [added, *ALARM_AVRO["fields"]]}, new)
    site.send_raw(framed(proto_id, b"\0" + protobuf_alarm(*event)) for event in packed)
    json_id = client.register_schema("texts", Schema(ANY_OBJECT, "JSON"))
    site.send_raw(framed(json_id, plain(*event)) for event in texts)
    site.send_raw([framed(4242, b"\x02a")])

    process.send_signal(signal.SIGSTOP)
    worker = site.launch(*SMALL, "--input-format", "avro", "--schema-registry", url)
    worker.wait_for(lambda: "Schema Registry gives no answer" in worker.log, "the outage's report")
    assert not site.records(site.names.rejected)
    process.send_signal(signal.SIGCONT)

    assert_agrees(site, mine(old + new + packed + texts))
    [unknown] = site.records(site.names.rejected)
    assert dict(unknown.headers())["reason"] == b"unknown_schema"
