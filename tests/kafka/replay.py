"""The warnings and incidents of a run in which nothing failed, from a copy of the routed log."""

from collections import defaultdict
from dataclasses import replace

from foreshock.records import as_dict
from foreshock.settings import Settings, Watching
from foreshock_worker import cli
from foreshock_worker.kafka.published import WATCHED, decode, topic_of
from foreshock_worker.kafka.reading import Reader
from foreshock_worker.state.shard import Shard
from tests.kafka.background import Background

# So that the copy finds a new leader before any worker does, and so reads before they trim.
EAGER = {
    "topic.metadata.refresh.interval.ms": "500",
    "fetch.error.backoff.ms": "20",
    "retry.backoff.ms": "20",
    "retry.backoff.max.ms": "100",
    "reconnect.backoff.max.ms": "100",
}


class RoutedCopy(Background):
    """Copies the routed log for as long as its `with` block runs. Enter it before any traffic."""

    def __init__(self, site):
        self._site = site
        self._logs = defaultdict(list)
        super().__init__(self._copy)

    def assert_published_as_replayed(self):
        """Call once the workers have stopped. Gives the records, and the partitions left out.

        A partition is left out if a worker trimmed it before it had been copied.
        """
        site, compared, left_out = self._site, [], []
        places = site.cluster.every_partition([site.names.routed])
        for (_, partition), end in site.cluster.committed_offsets("mining", places).items():
            log = self._logs[partition][:end]
            if [message.offset() for message in log] != list(range(end)):
                left_out.append(partition)
                continue
            wanted, found = replayed(log), last_records(site, partition)
            odd = [id for id in wanted.keys() | found.keys() if wanted.get(id) != found.get(id)]
            shown = [(wanted.get(id), found.get(id)) for id in odd[:3]]
            assert not odd, f"{len(odd)} of {len(wanted)} differ in partition {partition}: {shown}"
            compared += wanted.values()
        assert {record["kind"] for record in compared} == {"warning", "incident"}
        return compared, left_out

    def _copy(self):
        site, topic = self._site, self._site.names.routed
        connection = replace(site.connection, kafka=tuple(EAGER.items()))
        starts = dict.fromkeys(range(site.cluster.partitions(topic)), 0)
        with Reader(connection, topic, starts) as reader:
            while not self._done.is_set():
                for message in reader.poll():
                    self._logs[message.partition()].append(message)


def replayed(log):
    """The last state of each warning and incident, by id."""
    config = cli.configure(["run"], {})
    shard = Shard(config.get(Settings, worker=True), config.get(Watching))
    for message in log:
        shard.apply(message, now_ms=0)
    return {record.id: as_dict(record) for record in shard.watch.take()}


def last_records(site, partition):
    records = (
        decode(message, output)
        for output in WATCHED
        for message in site.records(topic_of(site.names, output))
        if message.partition() == partition
    )
    return {record["id"]: record for record in records}
