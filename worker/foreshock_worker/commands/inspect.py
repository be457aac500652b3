"""Show how a file or a topic is understood.

Of a topic it reads the latest messages, and commits no offset.

foreshock inspect alarms.csv --type-field alarm
foreshock inspect --topics alerts --preset alertmanager
"""

from dataclasses import dataclass

import click

from foreshock.settings import Settings
from foreshock.values import count, setting
from foreshock_worker.advice.summary import summary
from foreshock_worker.config import Config
from foreshock_worker.errors import printable
from foreshock_worker.files.account import Account
from foreshock_worker.files.reading import read_files
from foreshock_worker.formats.events import Events
from foreshock_worker.formats.rejection import furthest_ahead_ms
from foreshock_worker.formats.settings import Files, Input, Selection, Topics
from foreshock_worker.formats.sources import topic_decoder, topic_decoders
from foreshock_worker.kafka.settings import Connection
from foreshock_worker.parameters import FilesArgument


@dataclass(frozen=True)
class Sample:
    """How much of a topic `inspect` reads."""

    last: int = setting(10_000, count, "how many of each topic's messages to read", metavar="N")


GROUPS = (Input, Files, Selection, Topics, Sample, Connection)
PARAMETERS = (
    FilesArgument(required=False),
    click.Option(["--topic"], metavar="TOPIC", help="read only this topic"),
)


def main(config: Config) -> int:
    files = config.args.files
    events, account = read_files(files, config) if files else _read_topics(config)
    for line in summary(events, account):
        print(printable(line))
    return 2 if account.reasons and not events else 0


def _read_topics(config: Config) -> tuple[Events, Account]:
    from foreshock_worker.advice.recent import read_recent

    only = config.args.topic
    decoders = {only: topic_decoder(only, config)} if only else topic_decoders(config)
    ahead_ms = furthest_ahead_ms(config.get(Settings, worker=True).horizon_ms)
    return read_recent(config.get(Connection), decoders, config.get(Sample).last, ahead_ms)
