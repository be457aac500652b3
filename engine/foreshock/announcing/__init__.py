"""Turns what the miners find into records, and says only what has changed."""
