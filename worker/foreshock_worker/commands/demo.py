"""Watch the worker learn, on an embedded broker.

It ends with a summary and a report.

foreshock demo
foreshock demo alarms.csv --key-field device --type-field alarm --time-field start
"""

import os

import click

from foreshock.settings import Settings
from foreshock.values import DAY_MS
from foreshock_worker.clock import now_ms
from foreshock_worker.config import Config
from foreshock_worker.demo import fleet, narration
from foreshock_worker.errors import UsageError, counted, printable
from foreshock_worker.files import read_events
from foreshock_worker.formats.events import Events
from foreshock_worker.formats.settings import Files, Input
from foreshock_worker.output import write_findings
from foreshock_worker.output.settings import Output
from foreshock_worker.parameters import FilesArgument
from foreshock_worker.progress import say

GROUPS = (Input, Files, Settings)
PARAMETERS = (
    FilesArgument(required=False),
    click.Option(
        ["--report"],
        metavar="FILE",
        default="foreshock-demo.html",
        help="where to write the HTML report (default: foreshock-demo.html)",
    ),
)

DAYS = 10
FAULTS = [fleet.fault_of(day) for day in range(len(fleet.CASCADES))]


def main(config: Config) -> int:
    from foreshock_worker.demo.playback import play

    settings, files, report = config.get(Settings), config.args.files, config.args.report
    if os.path.isdir(report) or not os.access(os.path.dirname(report) or ".", os.W_OK):
        raise UsageError(f"cannot write the report to {report}; name another file with --report")
    events = read_events(files, config) if files else _made_up(settings)
    sizes = f"{counted(len(events), 'alarm')} on {counted(len(set(events.keys)), 'key')}"
    say(f"Read {sizes}." if files else f"Made up {DAYS} days of a switch fleet: {sizes}.")
    say("Starting an embedded broker and the worker...")
    outcome = play(events, settings, narration.Narrator().tell)
    findings = list(outcome.live.values())
    print("", *narration.strongest_rules(findings), sep="\n")
    if not files:
        print("", *narration.planted_faults(FAULTS, findings), sep="\n")
    print(flush=True)
    write_findings(findings, Output("html", report))
    rules = sum(finding["kind"] == "rule" for finding in findings)
    for warning in outcome.warnings:
        say(f"The worker warned: {warning}")
    if outcome.rejected:
        say(f"The worker rejected {counted(outcome.rejected, 'event')} in all.")
    if not rules and settings.rules != "none":
        say("`foreshock mine` takes the same file and flags, and says what to try for rules.")
    found = f"{counted(rules, 'rule')} and {counted(len(findings) - rules, 'episode')}"
    print(f"{found} are live, with the figures last announced.")
    print(f"The report is in {printable(os.path.abspath(report))}")
    return 0


def _made_up(settings: Settings) -> Events:
    """The same alarms on any day, moved to end at the last midnight."""
    if settings.pool not in (None, "all"):
        raise UsageError("pool: the made-up alarms have no fields to pool by; try --pool all")
    today = now_ms() // DAY_MS
    alarms = fleet.alarms_between(0, DAYS * DAY_MS)
    return fleet.as_events(alarms, shift_ms=(today - DAYS) * DAY_MS)
