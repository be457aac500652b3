"""Write Alertmanager inhibit rules, so a cause mutes its symptoms.

It mines the files that it is given, or else takes the worker's live rules.

foreshock inhibit --output inhibit.yml
foreshock inhibit alerts.jsonl --preset alertmanager --pool all
"""

import click

from foreshock.records import Finding
from foreshock.settings import Settings
from foreshock_worker import file_mining
from foreshock_worker.alerting import inhibit_rules
from foreshock_worker.alerting.inhibiting import Inhibiting, choose
from foreshock_worker.config import Config
from foreshock_worker.errors import counted
from foreshock_worker.formats.settings import Files, Input
from foreshock_worker.kafka.settings import Connection
from foreshock_worker.listing.filters import Filter
from foreshock_worker.memory import Memory
from foreshock_worker.output import write_lines
from foreshock_worker.parameters import FilesArgument
from foreshock_worker.progress import say

GROUPS = (Inhibiting, Connection, Input, Files, Settings, Memory)
PARAMETERS = (
    FilesArgument(required=False),
    click.Option(["--output"], metavar="FILE", help="a file to write, in place of standard output"),
)


def main(config: Config) -> int:
    settings = config.get(Inhibiting)
    choice = choose(_mined(config) if config.args.files else _live(config), settings)
    write_lines(inhibit_rules.lines(choice.inhibitions, settings), config.args.output)
    say(f"Wrote inhibit rules for {counted(len(choice.inhibitions), 'pair')} of types.")
    for reason, number in choice.left_out.most_common():
        say(f"Left out {counted(number, 'rule')}: {reason}.")
    return 0


def _mined(config: Config) -> list[Finding]:
    file_mining.refuse_to_overwrite(config.args.files, config.args.output)
    forest = file_mining.load(config, report_episodes=False)
    return list(file_mining.findings_of(forest, config).findings)


def _live(config: Config) -> list[Finding]:
    from foreshock_worker.listing.records import TopicListing

    settings = config.get(Settings)
    rules = TopicListing(config.get(Connection), "findings", ("rule",), Filter((), ())).current()
    is_wanted = Filter((), settings.consequent).has_type
    return [
        rule
        for rule in rules
        if rule["confidence"] >= (settings.min_confidence or 0)
        and any(map(is_wanted, rule["consequent"]))
    ]
