"""Find episodes and rules in files, with no broker.

foreshock mine alarms.csv --key-field device --type-field alarm --time-field start
foreshock mine alarms.jsonl --preset zabbix --pool all --output report.html
foreshock mine alarms.csv --explain link_down bgp_down
"""

import gc

import click

from foreshock.forest import Forest
from foreshock.history.notices import in_brief
from foreshock.settings import Settings
from foreshock_worker.config import Config
from foreshock_worker.errors import UsageError, did_you_mean, printable, quoted
from foreshock_worker.file_mining import findings_of, load, refuse_to_overwrite
from foreshock_worker.formats.settings import Files, Input
from foreshock_worker.formats.spelling import as_it_looks
from foreshock_worker.memory import Memory
from foreshock_worker.output import write_findings
from foreshock_worker.output.settings import Output
from foreshock_worker.parameters import FilesArgument
from foreshock_worker.progress import say

GROUPS = (Input, Files, Settings, Memory, Output)
PARAMETERS = (
    FilesArgument(),
    click.Option(["--explain"], nargs=2, metavar="A B", help="say why A => B is a rule, or is not"),
)


def main(config: Config) -> int:
    settings, output = config.get(Settings), config.get(Output)
    refuse_to_overwrite(config.args.files, output.output)
    forest = load(config)
    if config.args.explain:
        _explain(forest, *map(as_it_looks, config.args.explain))
        return 0
    findings, notices = findings_of(forest, config)
    # Or the collector would walk all this once more as Python exits.
    gc.freeze()
    advice = []
    if settings.rules != "none" and not any(each["kind"] == "rule" for each in findings):
        from foreshock_worker.advice.no_rules import what_to_try

        advice = what_to_try(forest, settings)
    # Before the findings, which may be long, or be cut short by a pipe.
    for line in [*in_brief(notices), *advice]:
        say(line)
    write_findings(findings, output, advice=advice)
    return 0


def _explain(forest: Forest, cause: str, effect: str) -> None:
    known = {name for _, _, types, _ in forest.events() for name in set(types)}
    for name in (cause, effect):
        if name not in known:
            raise UsageError(f"--explain: no event is a {quoted(name)}{did_you_mean(name, known)}")
    for line in forest.explain(cause, effect):
        print(printable(line))
