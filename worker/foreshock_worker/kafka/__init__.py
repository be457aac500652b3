"""Talking to Kafka: clients, topics, and the formats of the records on them."""
