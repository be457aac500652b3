"""The catalogue's metrics, kept in a registry of their own."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from heapq import nlargest

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Histogram,
    ProcessCollector,
    disable_created_metrics,
    generate_latest,
)
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from foreshock_worker.monitoring.catalogue import CATALOGUE, LARGEST, NOTICE, STRONGEST, TOP, Metric

BUCKETS_S = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300)
# From a second to three days.
NOTICE_BUCKETS_S = (1, 5, 15, 60, 300, 900, 3600, 4 * 3600, 12 * 3600, 86_400, 3 * 86_400)

# A gauge, the values of its labels, and its value.
Reading = tuple[Metric, tuple[str, ...], float]


class Metrics(Collector):
    """Counters and histograms are added to. Gauges are asked of `sources` at each scrape, so a
    series is gone as soon as what it measured is."""

    def __init__(self) -> None:
        disable_created_metrics()
        self.sources: list[Callable[[], Iterable[Reading]]] = []
        self._registry = CollectorRegistry()
        self._registry.register(self)
        ProcessCollector(registry=self._registry)
        self._counters = {
            each: Counter(each.name, each.help, each.labels, registry=self._registry)
            for each in CATALOGUE
            if each.kind == "counter"
        }
        self._histograms = {
            each: Histogram(
                each.name,
                each.help,
                buckets=NOTICE_BUCKETS_S if each is NOTICE else BUCKETS_S,
                registry=self._registry,
            )
            for each in CATALOGUE
            if each.kind == "histogram"
        }

    def add(self, metric: Metric, amount: float, *labels: str) -> None:
        """Adding 0 starts a series, so that its first rise shows in a rate."""
        counter = self._counters[metric]
        (counter.labels(*labels) if labels else counter).inc(amount)

    def observe(self, metric: Metric, seconds: float) -> None:
        self._histograms[metric].observe(max(0.0, seconds))

    @contextmanager
    def timing(self, metric: Metric) -> Iterator[None]:
        """Observe how long the block takes, unless it fails."""
        started_s = time.monotonic()
        yield
        self.observe(metric, time.monotonic() - started_s)

    def page(self) -> bytes:
        return generate_latest(self._registry)

    def collect(self) -> Iterator[GaugeMetricFamily]:
        series: dict[Metric, dict[tuple[str, ...], float]] = defaultdict(dict)
        for source in self.sources:
            for metric, labels, value in source():
                before = series[metric].get(labels, 0)
                ranked = metric in (LARGEST, STRONGEST)
                series[metric][labels] = max(before, value) if ranked else before + value
        for metric in CATALOGUE:
            if metric.kind == "gauge":
                yield _family(metric, series[metric])


def _family(metric: Metric, values: dict[tuple[str, ...], float]) -> GaugeMetricFamily:
    family = GaugeMetricFamily(metric.name, metric.help, labels=metric.labels)
    ranked = metric in (LARGEST, STRONGEST)
    for labels in nlargest(TOP, values, values.__getitem__) if ranked else sorted(values):
        family.add_metric(labels, values[labels])
    return family
