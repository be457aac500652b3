"""Reads payloads by their schemas, which come from a Schema Registry or a file."""
