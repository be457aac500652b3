"""Turns messages into events: mappings, presets, times and limits."""
