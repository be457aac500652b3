"""Turns messages and files into events.

A format (`protocol.py`, and one module each in `readers/`) parses bytes into documents. A mapper
finds each document's events by a shape, and puts them in a sink.
"""
