"""Print the worker's live findings."""

from collections.abc import Iterator

import click

from foreshock.records import Finding
from foreshock_worker.config import Config
from foreshock_worker.kafka.settings import Connection
from foreshock_worker.output import write_changes, write_findings
from foreshock_worker.output.kinds import FINDINGS
from foreshock_worker.output.settings import Output
from foreshock_worker.progress import say
from foreshock_worker.stopping import Stop

GROUPS = (Output, Connection)
PARAMETERS = (
    click.Option(
        ["-f", "--follow"], is_flag=True, help="go on to print each change, until stopped"
    ),
    click.Option(["--kind"], type=click.Choice(["rule", "episode"]), help="print only this kind"),
)


def main(config: Config) -> int:
    connection, output = config.get(Connection), config.get(Output)

    def is_wanted(finding: Finding) -> bool:
        return config.args.kind in (None, finding["kind"])

    if config.args.follow:
        write_changes(filter(is_wanted, _followed(connection)), output)
    else:
        write_findings(
            list(filter(is_wanted, _live(connection))),
            output,
            (config.args.kind,) if config.args.kind else FINDINGS,
        )
    return 0


def _live(connection: Connection) -> list[Finding]:
    from foreshock_worker.kafka import published
    from foreshock_worker.kafka.cluster import Cluster

    with published.findings_reader(Cluster(connection)) as reader:
        return _rules_first(published.read_live(reader))


def _followed(connection: Connection) -> Iterator[Finding]:
    """What is live, then each change. The worker may have yet to make the topic."""
    from foreshock_worker.kafka import published, topics
    from foreshock_worker.kafka.cluster import Cluster
    from foreshock_worker.kafka.failures import failing

    cluster, topic, stop = Cluster(connection), topics.Names(connection.name).findings, Stop()
    with failing(f"follow {topic}"):
        if not cluster.partitions(topic):
            say(f"There is no topic {topic}: waiting for `foreshock run` to make it.")
        while not cluster.partitions(topic):
            stop.sleep(0.5)
            if stop.requested:
                return
        with published.findings_reader(cluster) as reader:
            yield from _rules_first(published.read_live(reader))
            while not stop.requested:
                yield from filter(None, map(published.finding_of, reader.poll()))


def _rules_first(live: dict[str, Finding]) -> list[Finding]:
    return sorted(live.values(), key=lambda f: (f["kind"] != "rule", f["key"] or "", f["id"]))
