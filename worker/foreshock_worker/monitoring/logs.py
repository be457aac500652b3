"""Logs on standard error: one line an entry, as text or JSON, with repeats held back."""

import logging
from dataclasses import dataclass
from datetime import UTC, datetime

import orjson

from foreshock.values import one_of, setting
from foreshock_worker.config import Config
from foreshock_worker.errors import printable

QUIET_S = 60.0
BURST = 3


@dataclass(frozen=True)
class Logs:
    """What goes to standard error."""

    log_level: str = setting(
        "info", one_of("debug", "info", "warning", "error"), "debug, info, warning or error"
    )
    log_format: str = setting("text", one_of("text", "json"), "text or json")


def setup(config: Config) -> None:
    """For a command that has `Logs` among its groups."""
    logs = config.get(Logs)
    handler = logging.StreamHandler()
    handler.setFormatter(Line(logs.log_format))
    handler.addFilter(Throttle())
    logging.basicConfig(level=logs.log_level.upper(), handlers=[handler], force=True)
    logging.captureWarnings(True)
    if logs.log_level != "debug":
        for chatty in ("faust", "mode", "aiohttp", "librdkafka"):
            logging.getLogger(chatty).setLevel(max(logging.WARNING, logging.root.level))
        # A timer that waits for Kafka overruns, which is no news.
        logging.getLogger("mode.timers").setLevel(logging.ERROR)


class Line(logging.Formatter):
    def __init__(self, form: str) -> None:
        super().__init__()
        self._form = form

    def format(self, record: logging.LogRecord) -> str:
        at = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        time, level = at.replace("+00:00", "Z"), record.levelname.lower()
        message = super().format(record)
        if held := getattr(record, "held_back", 0):
            message += f" (and {held} more like it)"
        if self._form == "text":
            return f"{time} {level:7} {printable(message)}"
        message = message.encode(errors="backslashreplace").decode()
        entry = {"time": time, "level": level, "logger": record.name, "message": message}
        return orjson.dumps(entry).decode()


class Throttle(logging.Filter):
    """Lets BURST warnings or errors of one wording through a minute, and counts the rest."""

    MOST_WORDINGS = 1000

    def __init__(self) -> None:
        super().__init__()
        self._seen: dict[str, tuple[float, int]] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        if record.levelno < logging.WARNING:
            return True
        if len(self._seen) > self.MOST_WORDINGS:
            self._seen.clear()
        wording = str(record.msg)
        since, count = self._seen.get(wording, (record.created, 0))
        if record.created - since >= QUIET_S:
            record.held_back = max(0, count - BURST)
            since, count = record.created, 0
        self._seen[wording] = (since, count + 1)
        return count < BURST
