"""What the demo prints."""

import shutil
import sys
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from foreshock.records import Finding
from foreshock_worker.demo.fleet import Fault
from foreshock_worker.errors import printable
from foreshock_worker.output import wording
from foreshock_worker.output.findings import RULES
from foreshock_worker.output.grid import section_lines
from foreshock_worker.progress import CLEAR_LINE

MOST_TOLD = 100
STRONGEST = RULES._replace(most_on_terminal=15)


class Narrator:
    """Tells of each rule as it is learnt or retired, under the time that its key had reached."""

    def __init__(self) -> None:
        self._told = 0

    def tell(self, rule: Finding) -> None:
        if rule["change"] == "updated":
            return
        self._told += 1
        when = rule["until"][:16].replace("T", " ")
        if self._told > MOST_TOLD:
            if self._told == MOST_TOLD + 1:
                _show("… and more, which the report will have.")
        elif rule["change"] == "new":
            _show(f"{when}  {rule['text']}")
        else:
            _show(f"{when}  Retired on {wording.place(rule)}: {wording.pattern(rule)}")


def strongest_rules(findings: Sequence[Finding]) -> Iterator[str]:
    columns = shutil.get_terminal_size((120, 24)).columns
    return section_lines(STRONGEST, findings, columns, "The report has them all.")


def planted_faults(faults: Iterable[Fault], findings: Sequence[Finding]) -> Iterator[str]:
    """Marks the worker's answers: how many of each planted cascade's links are live rules."""
    rules = [finding for finding in findings if finding["kind"] == "rule"]
    learnt = {(rule["key"], *rule["antecedent"], "⇒", *rule["consequent"]) for rule in rules}
    yield "The faults that were planted, and how many of their links were learnt:"
    yield ""
    for switch, cascade in faults:
        sides = [cascade.causes, *((effect.type,) for effect in cascade.effects)]
        links = {(switch, *cause, "⇒", *effect) for cause, effect in pairwise(sides)}
        chain = " ⇒ ".join(map(" + ".join, sides))
        yield f"  {len(links & learnt)}/{len(links)}  {switch:10}  {cascade.name:15}  {chain}"


def _show(line: str) -> None:
    line = printable(line)
    if sys.stdout.isatty():
        width = shutil.get_terminal_size().columns
        line = CLEAR_LINE + textwrap.fill(line, width, subsequent_indent=" " * 18)
    print(line, flush=True)
