"""Print the findings that are live on the worker's findings topic."""

from argparse import ArgumentParser
from collections.abc import Iterator

from foreshock.findings import Finding
from foreshock_worker.config import Config
from foreshock_worker.kafka.settings import Connection
from foreshock_worker.output import write_changes, write_findings
from foreshock_worker.output.settings import Output
from foreshock_worker.stopping import Stop

GROUPS = (Output, Connection)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "-f", "--follow", action="store_true", help="go on to print each change, until stopped"
    )
    parser.add_argument("--kind", choices=("rule", "episode"), help="print only this kind")


def main(config: Config) -> int:
    findings = (each for each in _read(config) if config.args.kind in (None, each["kind"]))
    if config.args.follow:
        write_changes(findings, config.get(Output))
    else:
        write_findings(list(findings), config.get(Output))
    return 0


def _read(config: Config) -> Iterator[Finding]:
    """What is live, rules first, and with --follow each change from then on."""
    from foreshock_worker.kafka import published
    from foreshock_worker.kafka.cluster import Cluster
    from foreshock_worker.kafka.failures import failing

    with published.findings_reader(Cluster(config.get(Connection))) as reader:
        live = published.read_live(reader).values()
        stop = Stop() if config.args.follow else None
        yield from sorted(
            live, key=lambda each: (each["kind"] != "rule", each["key"] or "", each["id"])
        )
        with failing("follow the findings"):
            while stop and not stop.requested:
                yield from filter(None, map(published.finding_of, reader.poll()))
