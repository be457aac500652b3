"""Lets other threads run in the middle of a long walk. This module must stay uncompiled."""


def breathe() -> None:
    """Python changes threads and handles signals only while it runs plain Python, such as this."""
