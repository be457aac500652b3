"""Waiting on conditions, and finding ports to wait on."""

import socket
import time


def wait_for(condition, what, timeout_s=90, every_s=0.05):
    """Give the first true result of `condition`. `what` is a text, or a function that gives one."""
    deadline = time.monotonic() + timeout_s
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"waited {timeout_s} s for {what() if callable(what) else what}")
        time.sleep(every_s)
    return result


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]
