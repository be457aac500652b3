"""Reads events from files, as people export them."""

from foreshock_worker.files.reading import read_events

__all__ = ["read_events"]
