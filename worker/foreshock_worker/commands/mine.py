"""Find episodes and rules in files, with no broker.

foreshock mine alarms.csv --key-field device --type-field alarm --time-field start
foreshock mine alarms.jsonl --preset zabbix --pool all --output report.html
foreshock mine alarms.csv --explain link_down bgp_down
"""

import gc
import os
from collections import Counter

import click

from foreshock.forest import Forest
from foreshock.records import Finding, as_dicts
from foreshock.settings import Settings
from foreshock_worker.advice.unmatched import unmatched
from foreshock_worker.config import Config
from foreshock_worker.errors import UsageError, counted, did_you_mean, printable, quoted
from foreshock_worker.files import read_events
from foreshock_worker.formats.events import Events
from foreshock_worker.formats.settings import Files, Input
from foreshock_worker.output import write_findings
from foreshock_worker.output.settings import Output
from foreshock_worker.parameters import FilesArgument
from foreshock_worker.progress import Progress, say

GROUPS = (Input, Files, Settings, Output)
PARAMETERS = (
    FilesArgument(),
    click.Option(["--explain"], nargs=2, metavar="A B", help="say why A => B is a rule, or is not"),
)

REFUSALS = {
    "too_old": "older than their key's horizon",
    "too_many_types": "of types past the most that a key can have; is --type-field right?",
}


def main(config: Config) -> int:
    settings = config.get(Settings)
    # Nearly all that is built here lives to the end, so the collector would only walk it in vain.
    gc.set_threshold(1_000_000)
    events = read_events(config.args.files, config)
    _refuse_to_overwrite(config.args.files, config.get(Output).output)
    for line in unmatched("--consequent", settings.consequent, events.types):
        say(line)
    forest = Forest(settings)
    refusals = forest.add(events.keys, events.types, events.times_ms, events.pools)
    for reason, count in Counter(reason for _, reason in refusals).items():
        say(f"Left out {counted(count, 'event')}: {REFUSALS.get(reason, reason)}")
    if config.args.explain:
        _explain(forest, events, *config.args.explain)
        return 0
    findings = _mine(forest)
    # Or the collector would walk all this once more as Python exits.
    gc.freeze()
    write_findings(findings, config.get(Output))
    for notice in forest.notices():
        say(notice.text)
    if settings.rules != "none" and not any(each["kind"] == "rule" for each in findings):
        from foreshock_worker.advice.no_rules import what_to_try

        for line in what_to_try(events, settings):
            say(line)
    return 0


def _refuse_to_overwrite(inputs: list[str], output: str | None) -> None:
    if (
        output
        and os.path.isfile(output)
        and os.path.realpath(output) in map(os.path.realpath, inputs)
    ):
        raise UsageError(f"--output: {output} is one of the input files")


def _mine(forest: Forest) -> list[Finding]:
    with Progress("Mining", "steps") as shown:
        return as_dicts(forest.findings(shown.reach))


def _explain(forest: Forest, events: Events, cause: str, effect: str) -> None:
    known = set(events.types)
    for name in (cause, effect):
        if name not in known:
            raise UsageError(f"--explain: no event is a {quoted(name)}{did_you_mean(name, known)}")
    for line in forest.explain(cause, effect):
        print(printable(line))
