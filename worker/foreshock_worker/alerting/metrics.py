"""The forwarder's own metrics."""

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Gauge,
    disable_created_metrics,
    start_http_server,
)

from foreshock_worker.errors import Failure

disable_created_metrics()
REGISTRY = CollectorRegistry()

READY = Gauge(
    "foreshock_forwarder_ready",
    "1 if the forwarder has read each of its topics to the end, and Kafka still answers.",
    registry=REGISTRY,
)
QUEUED = Gauge(
    "foreshock_alerts_queued",
    "Records that wait for the cap on alerts, or for Alertmanager.",
    registry=REGISTRY,
)
SENT = Counter("foreshock_alerts_sent_total", "Alerts started.", registry=REGISTRY)
FAILURES = Counter(
    "foreshock_alertmanager_failures_total",
    "Attempts that no Alertmanager accepted.",
    registry=REGISTRY,
)


def serve(host: str, port: int) -> None:
    try:
        start_http_server(port, host, REGISTRY)
    except OSError as error:
        raise Failure(f"alert-listen: cannot listen on {host}:{port}: {error.strerror}") from None
