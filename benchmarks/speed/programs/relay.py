"""Copies every message from SOURCE to MIDDLE, and the probes from there to TARGET, until killed."""

import sys

from confluent_kafka import Consumer, Producer

brokers, source, middle, target = sys.argv[1:]
shared = {"bootstrap.servers": brokers, "socket.nagle.disable": True}
reading = {"group.id": middle, "auto.offset.reset": "earliest", "fetch.queue.backoff.ms": 10}
consumer, producer = Consumer(shared | reading), Producer(shared)
consumer.subscribe([source, middle])
while True:
    for message in consumer.consume(10_000, 0.002):
        if message.topic() == source:
            producer.produce(middle, message.value())
        elif b"probe-" in message.value():
            producer.produce(target, message.value())
    producer.poll(0)
