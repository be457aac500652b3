"""Print the worker's live rules, groups and episodes.

foreshock findings --kind rule --key 'fra-*' --type bgp_down
foreshock findings --output report.html
"""

import click

from foreshock_worker.config import Config
from foreshock_worker.kafka.settings import Connection
from foreshock_worker.kinds import FINDINGS
from foreshock_worker.listing import FOLLOW
from foreshock_worker.listing.filters import FILTERS, Filter
from foreshock_worker.output import write_changes, write_findings
from foreshock_worker.output.settings import Output
from foreshock_worker.progress import say

GROUPS = (Output, Connection)
PARAMETERS = (
    FOLLOW,
    click.Option(["--kind"], type=click.Choice(FINDINGS), help="print only this kind"),
    *FILTERS,
)


def main(config: Config) -> int:
    from foreshock_worker.listing.records import TopicListing

    kinds = (config.args.kind,) if config.args.kind else FINDINGS
    listing = TopicListing(config.get(Connection), "findings", kinds, Filter.of(config))
    if config.args.follow:
        write_changes(listing.followed(), config.get(Output), kinds)
        return 0
    findings = listing.current()
    write_findings(findings, config.get(Output), kinds)
    if config.args.key and "rule" in kinds and not any(f["kind"] == "rule" for f in findings):
        say("The rules of a pool have no key, and show only without --key.")
        say("Ask why with: foreshock history --key KEY | foreshock mine - --explain A B")
    return 0
