"""The real worker, `foreshock run`, as the demo's child process."""

import os
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from tempfile import NamedTemporaryFile

import orjson
from prometheus_client.parser import text_string_to_metric_families

from foreshock.settings import Settings
from foreshock.values import declared
from foreshock_worker.config import PREFIX, flag_of
from foreshock_worker.errors import Failure

# Whatever the file called its pool, the demo's messages call it this.
POOL_FIELD = "pool"


class Child:
    def __init__(self, process: "subprocess.Popen[bytes]", log: Path) -> None:
        self._process = process
        self._log = log
        self._port = 0

    def totals(self) -> Counter[str]:
        """Each metric, summed over its labels. Empty while the worker does not answer."""
        if self._process.poll() is not None:
            last_words = self._log.read_text(errors="replace").strip().rpartition("\n")[2]
            raise Failure(f"the worker ended with {self._process.returncode}: {last_words}")
        if not self._port and (said := re.search(rb"/readyz on \S+:(\d+)", self._log.read_bytes())):
            self._port = int(said[1])
        totals: Counter[str] = Counter()
        for family in text_string_to_metric_families(self._page() if self._port else ""):
            for sample in family.samples:
                totals[sample.name] += int(sample.value)
        return totals

    def warnings(self) -> list[str]:
        lines = self._log.read_bytes().splitlines(keepends=True)
        entries = [orjson.loads(line) for line in lines if re.fullmatch(rb"\{.*\}\n", line)]
        return [entry["message"] for entry in entries if entry["level"] in ("warning", "error")]

    def _page(self) -> str:
        connection = HTTPConnection("127.0.0.1", self._port, timeout=10)
        with closing(connection), suppress(OSError, HTTPException):
            connection.request("GET", "/metrics")
            return connection.getresponse().read().decode()
        return ""


@contextmanager
def running_worker(brokers: str, settings: Settings) -> Iterator[Child]:
    command = [sys.executable, "-P", "-m", "foreshock_worker", "run", *flags_of(settings)]
    command += [f"--brokers={brokers}", "--listen=127.0.0.1:0", "--log-format=json"]
    # The user's variables may describe a real cluster, and the events are already decoded.
    variables = {name: value for name, value in os.environ.items() if not name.startswith(PREFIX)}
    with (
        NamedTemporaryFile(prefix="foreshock-demo-") as log,
        subprocess.Popen(command, env=variables, stdout=log, stderr=log) as process,
    ):
        try:
            yield Child(process, Path(log.name))
        finally:
            # Its state goes with the broker, so there is nothing to stop cleanly for.
            process.kill()


def flags_of(settings: Settings) -> Iterator[str]:
    """Every mining setting, so that none falls back on the worker's own default."""
    for name, field in declared(Settings).items():
        value = getattr(settings, field.name)
        if name == "pool":
            values = [{None: "off", "all": "all"}.get(value, POOL_FIELD)]
        elif isinstance(value, tuple):
            values = list(value)
        elif value is None:
            values = [] if field.metadata["default"] is None else ["none"]
        else:
            values = [f"{value}ms" if field.name.endswith("_ms") else str(value)]
        yield from (f"{flag_of(name)}={each}" for each in values)
