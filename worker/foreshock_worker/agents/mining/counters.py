"""Counts what a commit has published. What is counted only then is never counted twice."""

import logging
from collections import Counter

from foreshock.records import kind_of
from foreshock_worker.monitoring import catalogue
from foreshock_worker.monitoring.metrics import Metrics
from foreshock_worker.state.shard import Outbox

log = logging.getLogger(__name__)


def count_commit(metrics: Metrics, outbox: Outbox) -> None:
    changes = Counter((kind_of(finding), finding.change) for finding in outbox.findings)
    for labels, number in changes.items():
        metrics.add(catalogue.FINDINGS, number, *labels)
    for reason, number in Counter(reason for reason, _ in outbox.rejections).items():
        metrics.add(catalogue.REJECTED, number, reason)
        log.warning(f"rejected %d events as {reason}: see the rejected topic", number)
