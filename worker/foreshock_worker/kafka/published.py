"""Findings as records of NAME.findings: how they are written, and how they are read back."""

from collections.abc import Callable

import msgpack
import msgspec
import orjson
from confluent_kafka import OFFSET_BEGINNING, Message

from foreshock.records import FINDINGS_VERSION, AnyFinding, Finding, Record
from foreshock_worker.errors import Failure
from foreshock_worker.kafka.cluster import Cluster
from foreshock_worker.kafka.failures import failing
from foreshock_worker.kafka.reading import Reader
from foreshock_worker.kafka.topics import Names

ENCODERS: dict[str, Callable[[Record], bytes]] = {
    "json": msgspec.json.encode,
    "msgpack": msgspec.msgpack.encode,
}


def id_of(record: Message) -> str:
    return (record.key() or b"").decode(errors="replace")


def finding_of(record: Message) -> Finding | None:
    """The finding in a record of either format, or None for a tombstone."""
    if (value := record.value()) is None:
        return None
    where = f"{record.topic()}, partition {record.partition()}, offset {record.offset()}"
    try:
        finding = orjson.loads(value) if value.startswith(b"{") else msgpack.unpackb(value)
        version = finding["version"]
    except (ValueError, TypeError, KeyError):
        raise Failure(f"the record at {where} is not a finding") from None
    if version != FINDINGS_VERSION:
        raise Failure(f"the finding at {where} is from a newer release: upgrade foreshock")
    return dict(finding)


def typed_finding_of(record: Message) -> AnyFinding | None:
    finding: AnyFinding | None = msgspec.convert(finding_of(record), AnyFinding | None)
    return finding


def findings_reader(cluster: Cluster) -> Reader:
    """A reader of the whole topic, from its start."""
    topic = Names(cluster.connection.name).findings
    with failing(f"read {topic}"):
        count = cluster.partitions(topic)
    if not count:
        raise Failure(f"there is no topic {topic}: check --name, or start `foreshock run` first")
    return Reader(cluster.connection, topic, dict.fromkeys(range(count), OFFSET_BEGINNING))


def read_live(reader: Reader) -> dict[str, Finding]:
    """Read to the end of the topic, and give what is live there, by id."""
    live: dict[str, Finding] = {}
    with failing("read the findings"):
        for record in reader.to_end():
            finding = finding_of(record)
            if finding is None or finding["change"] == "retired":
                live.pop(id_of(record), None)
            else:
                live[id_of(record)] = finding
    return live
