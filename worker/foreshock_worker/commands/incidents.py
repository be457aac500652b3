"""Print the worker's open incidents.

foreshock incidents --tree
foreshock incidents --all --key 'fra-*' --type bgp_down
"""

import click

from foreshock_worker.config import Config
from foreshock_worker.errors import UsageError
from foreshock_worker.kafka.settings import Connection
from foreshock_worker.listing import FOLLOW, WITH_CLOSED
from foreshock_worker.listing.filters import FILTERS, Filter
from foreshock_worker.output import write_changes, write_lines, write_records
from foreshock_worker.output.incidents import trees
from foreshock_worker.output.settings import Output

GROUPS = (Output, Connection)
PARAMETERS = (
    FOLLOW,
    WITH_CLOSED,
    click.Option(["--tree"], is_flag=True, help="draw each as a tree of what led to what"),
    *FILTERS,
)

KINDS = ("incident",)


def main(config: Config) -> int:
    from foreshock_worker.listing.records import TopicListing

    args, output = config.args, config.get(Output)
    if args.tree and (args.follow or output.chosen_format != "table"):
        raise UsageError("--tree goes with neither --follow nor another --format")
    listing = TopicListing(
        config.get(Connection), "incidents", KINDS, Filter.of(config), args.with_closed
    )
    if args.follow:
        write_changes(listing.followed(), output, KINDS)
    elif args.tree:
        write_lines(trees(listing.current()), output.output)
    else:
        write_records(listing.current(), output, KINDS)
    return 0
