"""Incidents: which alarms belong together, and which of them is the root."""
