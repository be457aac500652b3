"""Turns new rules on the findings topic into alerts in Alertmanager."""
