"""Looks at events for a person: what is in them, and which settings to try."""
