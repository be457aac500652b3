"""Replays files through the worker's own watch, and scores the warnings and incidents."""
