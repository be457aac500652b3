"""Records as text to read, one section for each kind.

A file or a pipe gets every record, one to a line. A terminal gets the first of each kind, fitted to
its width, so that the rules are still in sight when the output ends.
"""

from collections.abc import Iterator, Sequence

from foreshock.records import Finding
from foreshock_worker.errors import printable
from foreshock_worker.kinds import FINDINGS, Kinds
from foreshock_worker.output.findings import EPISODES, GROUPS, RULES
from foreshock_worker.output.grid import GAP, section_lines
from foreshock_worker.output.incidents import INCIDENTS
from foreshock_worker.output.warnings import WARNINGS

SECTIONS = {each.kind: each for each in (RULES, GROUPS, EPISODES, WARNINGS, INCIDENTS)}
LEGEND = "a → b: in that order   a + b: in any order   ⇒: is followed by"


def lines(
    records: Sequence[Finding], terminal_width: int | None, kinds: Kinds = FINDINGS
) -> Iterator[str]:
    """Only the `kinds` that were asked for are said to be absent."""
    present = {record["kind"] for record in records}
    # Most data has no groups, and only significant rules come with any.
    kinds = tuple(kind for kind in kinds if kind != "group" or kind in present) or kinds
    for number, kind in enumerate(kinds):
        if number:
            yield ""
        yield from section_lines(SECTIONS[kind], records, terminal_width)
    if present.intersection(FINDINGS):
        yield ""
        yield LEGEND


def change_line(record: Finding) -> str:
    """One line for a record that has just come or changed."""
    section = SECTIONS[record["kind"]]
    change = record.get("change") or record["state"]
    detail = record.get("reason") or section.in_brief(record)
    return printable(GAP.join([f"{change:7} {section.kind:7}", section.headline(record), detail]))
