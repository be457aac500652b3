"""Turns the state of the trees into findings, and says only what has changed."""
