"""What the demo prints."""

import shutil
import sys
import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from foreshock.records import Finding
from foreshock.sentences import list_in_words
from foreshock.timestamps import to_millis
from foreshock_worker.demo import fleet
from foreshock_worker.errors import counted, printable
from foreshock_worker.kinds import FINDINGS
from foreshock_worker.output import incidents, warnings, wording
from foreshock_worker.output.findings import RULES
from foreshock_worker.output.grid import section_lines
from foreshock_worker.progress import CLEAR_LINE

MOST_LINES_ON_RULES = 100
MOST_ALARMS_DRAWN = 20
STRONGEST = RULES._replace(most_on_terminal=15)
ON_A_SWITCH = [fleet.fault_of(day) for day in range(len(fleet.CASCADES))]


class Narrator:
    """Tells of each rule where it is first learnt and, once live, of each warning."""

    def __init__(self) -> None:
        self.live_since_ms: int | None = None
        # The largest incident that has begun since then.
        self.live_incident: Finding | None = None
        # The id of the rule that was told, by its pattern.
        self._told: dict[str, str] = {}
        self._lines = 0

    def tell(self, record: Finding) -> None:
        if self.live_since_ms is None:
            if record["kind"] in ("rule", "group") and record["change"] != "updated":
                self._tell_rule(record)
        elif record["kind"] == "warning":
            _tell_warning(record)
        elif (
            record["kind"] == "incident" and to_millis(record["root"]["time"]) >= self.live_since_ms
        ):
            both = filter(None, [record, self.live_incident])
            self.live_incident = max(both, key=lambda incident: len(incident["alarms"]))

    def _tell_rule(self, rule: Finding) -> None:
        """Under the time that its key had reached."""
        pattern = wording.pattern(rule)
        # A pool's rule that rests on one key is told as that key's, unless it crosses keys.
        is_echo = rule.get("keys") == 1 and "scope" not in rule
        if rule["change"] == "retired":
            if self._told.get(pattern) == rule["id"]:
                del self._told[pattern]
                self._say(rule["until"], f"Retired on {wording.place(rule)}: {pattern}")
        elif pattern not in self._told and not is_echo:
            self._told[pattern] = rule["id"]
            self._say(rule["until"], rule["text"])

    def _say(self, time: str, text: str) -> None:
        self._lines += 1
        if self._lines <= MOST_LINES_ON_RULES:
            _show(time, text)
        elif self._lines == MOST_LINES_ON_RULES + 1:
            _show(time, "… and more, which the report will have.")


def strongest_rules(findings: Sequence[Finding]) -> Iterator[str]:
    columns = shutil.get_terminal_size((120, 24)).columns
    return section_lines(STRONGEST, findings, columns, "The report has them all.")


def planted_faults(findings: Sequence[Finding]) -> Iterator[str]:
    """Marks the worker's answers: how many of each planted cascade's links are live rules."""
    rules = [finding for finding in findings if finding["kind"] == "rule"]
    learnt = {(rule["key"], *rule["antecedent"], "⇒", *rule["consequent"]) for rule in rules}
    yield "The faults that were planted, and how many of their links were learnt:"
    yield ""
    for switch, cascade in [*ON_A_SWITCH, (None, fleet.SPREADING), (None, fleet.SLOW)]:
        sides = [cascade.causes, *((effect.type,) for effect in cascade.effects)]
        links = {(switch, *cause, "⇒", *effect) for cause, effect in pairwise(sides)}
        score, chain = f"{len(links & learnt)}/{len(links)}", " ⇒ ".join(map(" + ".join, sides))
        yield f"  {score}  {switch or 'anywhere':10}  {cascade.name:15}  {chain}"


def incident_lines(incident: Finding) -> Iterator[str]:
    yield f"One incident, and so one page, stands for {counted(incident['events'], 'alarm')}:"
    yield ""
    yield from (f"  {line}" for line in incidents.tree(incident, MOST_ALARMS_DRAWN))


def live_findings(findings: Sequence[Finding]) -> str:
    kinds = Counter(finding["kind"] for finding in findings)
    amounts = [counted(kinds[kind], kind) for kind in FINDINGS if kinds[kind] or kind == "rule"]
    return f"Live, with the figures last announced: {list_in_words(amounts)}."


def _tell_warning(warning: Finding) -> None:
    what = wording.event({"key": warning["key"], "type": warning["expect"]})
    match warning["state"]:
        case "open":
            _show(warning["at"], f"Warning: {warning['text']}")
        case "hit":
            _show(warning["came_at"], f"It came: {what}, a {warnings.outcome(warning)}.")
        case _:
            _show(warning["until"], f"It did not come: {what}.")


def _show(time: str, text: str) -> None:
    when = f"{wording.moment(time)}  "
    line = printable(when + text)
    if sys.stdout.isatty():
        width = shutil.get_terminal_size().columns
        line = CLEAR_LINE + textwrap.fill(line, width, subsequent_indent=" " * len(when))
    print(line, flush=True)
