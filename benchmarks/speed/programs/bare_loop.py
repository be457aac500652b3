"""A confluent-kafka loop that only decodes. Prints how many events it saw."""

import sys
import uuid

import orjson
from confluent_kafka import Consumer

brokers, topic, size = sys.argv[1:]
settings = {"auto.offset.reset": "earliest", "fetch.queue.backoff.ms": 10}
consumer = Consumer({"bootstrap.servers": brokers, "group.id": uuid.uuid4().hex} | settings)
consumer.subscribe([topic])
seen = 0
while seen < int(size):
    for message in consumer.consume(10_000, 0.1):
        orjson.loads(message.value())
        seen += 1
consumer.close()
print(seen)
