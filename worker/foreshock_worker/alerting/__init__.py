"""Turns new rules, warnings and incidents into Alertmanager's alerts, and writes inhibit rules."""
