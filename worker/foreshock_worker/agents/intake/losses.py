"""Tells of input that Kafka deleted before it was read."""

import logging

from foreshock_worker.kafka.clients import ClientLog
from foreshock_worker.kafka.settings import Connection
from foreshock_worker.monitoring import catalogue
from foreshock_worker.monitoring.metrics import Metrics

log = logging.getLogger(__name__)


def report_loss(metrics: Metrics, detail: str) -> None:
    metrics.add(catalogue.RESETS, 1)
    log.error(
        "INPUT WAS LOST: the place where reading left off is gone, so events may be missing from"
        " the histories; unless the topic was cut or made again, raise its retention. %s",
        detail,
    )


class ResetAlarm(ClientLog):
    """librdkafka tells of an offset that retention has passed only in a log line."""

    def __init__(self, connection: Connection, metrics: Metrics) -> None:
        super().__init__(connection)
        self._metrics = metrics

    def log(self, level: int, form: str, facility: str, client: str, line: str) -> None:
        # A group's first start is a reset too, which `debug=topic` tells of in the same words.
        if facility == "OFFSET" and "offset reset" in line and level >= logging.WARNING:
            report_loss(self._metrics, line.partition("]: ")[2])
        else:
            super().log(level, form, facility, client, line)
