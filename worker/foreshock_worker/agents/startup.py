"""What must be true of the cluster before any event is routed."""

from foreshock.settings import Settings
from foreshock_worker.agents.context import Context
from foreshock_worker.agents.settings import Worker
from foreshock_worker.kafka.cluster import Cluster
from foreshock_worker.kafka.failures import failing_if_permanent
from foreshock_worker.kafka.topics import ensure_worker_topics
from foreshock_worker.monitoring.metrics import Metrics
from foreshock_worker.state import layout
from foreshock_worker.state.records import Layout


def prepare(cluster: Cluster, settings: Settings, worker: Worker, metrics: Metrics) -> Context:
    """Create or check the worker's topics, and refuse settings that the state cannot take."""
    with failing_if_permanent(f"use the topics {cluster.connection.name}.*"):
        ours = Layout(ensure_worker_topics(cluster, worker.partitions), settings.pool)
        layout.claim(cluster.connection, ours)
    return Context(cluster, settings, worker, ours, metrics)
