"""Warnings: which onsets foretell which, how likely, and whether they then came."""
