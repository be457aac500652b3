"""Lets other threads run in the middle of a long walk. This module must stay uncompiled."""


def let_threads_run() -> None:
    """Python changes threads and handles signals only while it runs plain Python, such as this."""
