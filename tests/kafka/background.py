"""Work that goes on beside a test."""

import threading


class Background:
    """Calls `work` on a thread for as long as its `with` block runs. `work` heeds `_done`."""

    def __init__(self, work):
        self._done = threading.Event()
        self._thread = threading.Thread(target=work, daemon=True)

    @property
    def running(self):
        return self._thread.is_alive()

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._done.set()
        self._thread.join(60)
