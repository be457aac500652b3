"""Tells of input that was passed over unread."""

import logging

from foreshock_worker.kafka.clients import ClientLog
from foreshock_worker.kafka.cluster import Place
from foreshock_worker.kafka.settings import Connection
from foreshock_worker.monitoring import catalogue
from foreshock_worker.monitoring.metrics import Metrics

log = logging.getLogger(__name__)


def report_deleted(metrics: Metrics, detail: str) -> None:
    metrics.add(catalogue.RESETS, 1)
    log.error(
        "INPUT WAS LOST: the place where reading left off is gone, so events may be missing from"
        " the histories; unless the topic was cut or made again, raise its retention. %s",
        detail,
    )


def report_batch(metrics: Metrics, place: Place, offsets: range) -> None:
    metrics.add(catalogue.RESETS, 1)
    # The log holds back repeats of one format, and each batch's offsets must be told.
    log.error(
        f"INPUT WAS SKIPPED: offsets {offsets[0]} to {offsets[-1]} of {place[0]} [{place[1]}] are"
        " one compressed batch that is damaged, or too large to expand; have its producer make"
        " smaller batches, or raise --kafka receive.message.max.bytes, and send them again"
    )


class ResetLog(ClientLog):
    """librdkafka tells of an offset that retention has passed only in a log line."""

    def __init__(self, connection: Connection, metrics: Metrics) -> None:
        super().__init__(connection)
        self._metrics = metrics

    def log(self, level: int, form: str, facility: str, client: str, line: str) -> None:
        # A group's first start is a reset too, which `debug=topic` tells of in the same words.
        if facility == "OFFSET" and "offset reset" in line and level >= logging.WARNING:
            report_deleted(self._metrics, line.partition("]: ")[2])
        else:
            super().log(level, form, facility, client, line)
