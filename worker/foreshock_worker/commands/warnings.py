"""Print the worker's open warnings.

foreshock warnings --type 'fail*'
foreshock warnings --all --key m7
"""

from foreshock_worker.config import Config
from foreshock_worker.kafka.settings import Connection
from foreshock_worker.listing import FOLLOW, WITH_CLOSED
from foreshock_worker.listing.filters import FILTERS, Filter
from foreshock_worker.output import write_changes, write_records
from foreshock_worker.output.settings import Output

GROUPS = (Output, Connection)
PARAMETERS = (FOLLOW, WITH_CLOSED, *FILTERS)

KINDS = ("warning",)


def main(config: Config) -> int:
    from foreshock_worker.listing.records import TopicListing

    args, output = config.args, config.get(Output)
    listing = TopicListing(
        config.get(Connection), "warnings", KINDS, Filter.of(config), args.with_closed
    )
    if args.follow:
        write_changes(listing.followed(), output, KINDS)
    else:
        write_records(listing.current(), output, KINDS)
    return 0
