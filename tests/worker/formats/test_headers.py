import asyncio

from aiokafka import AIOKafkaProducer
from aiokafka.record.default_records import _DefaultRecordBatchBuilderPy

from foreshock_worker.kafka.embedded import embedded_broker
from tests.kafka.site import Site
from tests.worker.formats.samples import accepted, rejected


class NotUtf8(str):
    def encode(self, *_):
        return b"\xff"


async def produce(address, topic):
    """confluent-kafka cannot write such a header; aiokafka can, past its checks."""
    async with AIOKafkaProducer(bootstrap_servers=address) as producer:
        producer._serialize = lambda key, value, _: (key, value)
        value = b'{"key": "k", "source": "k", "type": "a", "time": 1}'
        await producer.send_and_wait(topic, value, headers=[(NotUtf8("x"), b"")])


def test_a_header_whose_name_is_not_text_is_rejected_and_leaves_the_message_usable(monkeypatch):
    builder = "aiokafka.producer.message_accumulator.DefaultRecordBatchBuilder"
    monkeypatch.setattr(builder, _DefaultRecordBatchBuilderPy)
    with embedded_broker() as address, Site(address) as site:
        asyncio.run(produce(address, site.topic))
        [message] = site.records(site.topic)
    assert accepted(message)
    assert rejected(message, "--preset", "cloudevents")[0] == "malformed"
    assert list(message.headers()) == []
