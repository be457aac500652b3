"""Writes docs/settings.md from the declarations: `python -m tests.worker.commands.reference`."""

from foreshock.values import declared
from foreshock_worker.commands import COMMANDS, command
from foreshock_worker.config import declarations
from foreshock_worker.formats.settings import Input, Selection, Source, Threshold
from foreshock_worker.parameters import default_of, title_of
from tests.data import ROOT

PAGE = ROOT / "docs" / "settings.md"
HEAD = """\
# Settings

This page is made from the code by `.venv/bin/python -m tests.worker.commands.reference`.

A setting is a flag, a variable and a key of a TOML file. The strongest of those given wins whole:
lists are not merged.

| Strength | Form | Example |
|---|---|---|
| 1 | flag | `--min-support 10` |
| 2 | variable | `FORESHOCK_MIN_SUPPORT=10` |
| 3 | the file named by `--config` or `FORESHOCK_CONFIG` | `min_support = 10` |

- One file serves every command: each takes the keys that it knows. A name that is in two tables
  below is one key, and sets both.
- A wrong value, a key that no command knows, or a variable that is nearly a setting's name is
  refused at start, by name. An empty variable counts as not set.
- Durations read `250ms`, `90s`, `5m`, `12h` or `30d`, and a bare number is seconds. `none` lifts a
  limit.
- A repeatable setting is a flag given several times, an array in the file, or a variable with
  commas between the items. If an item holds a comma, put one item on each line of the variable.
- `foreshock COMMAND --help` also lists the arguments that are not settings, such as `--explain`.

Results go to standard output; progress, notices and logs go to standard error.

| Exit code | Meaning |
|---|---|
| 0 | success, or the reader of the output closed the pipe |
| 2 | a wrong call, or unusable input |
| 130 | interrupted, for a command that does not run until it is stopped |
| 1 | any other failure |
"""


def page():
    groups = dict.fromkeys(group for name in COMMANDS for group in command(name).GROUPS)
    del groups[Selection]  # Two of the mining settings, for the commands that do not mine.
    own = {name: field for name, field in declared(Source).items() if name not in declared(Input)}
    sections = [_section(group) for group in groups]
    sections.append(_tables("sources", Source, own))
    sections.append(_tables("thresholds", Threshold, declared(Threshold)))
    return "\n".join([HEAD, *sections])


def _section(group):
    fields = declared(group)
    readers = {name: _readers(name, field) for name, field in fields.items()}
    usual = min(readers.values(), key=len)
    rows = []
    for name, field in fields.items():
        shown = f"[[{name}]]" if field.metadata.get("file_only") else name.replace("_", "-")
        more = [each for each in readers[name] if each not in usual]
        rows.append(_row(shown, field, f" (also for {', '.join(more)})" if more else ""))
    intro = f"{_summary(group)}For {', '.join(usual)}."
    return _table(title_of(group), intro, rows)


def _tables(name, group, fields):
    rows = [_row(key, field) for key, field in fields.items()]
    return _table(f"Keys of `[[{name}]]`", f"{_summary(group)}See [Input](input.md).", rows)


def _summary(group):
    """The docstring's first sentence. A dataclass without one has its signature there."""
    first = group.__doc__.splitlines()[0].partition(". ")[0].removesuffix(".")
    return "" if first.startswith(f"{group.__name__}(") else f"{first}. "


def _readers(setting, field):
    """The commands that have this very setting, and not another of its name."""
    theirs = {name: declarations(command(name).GROUPS).get(setting) for name in COMMANDS}
    return [f"`{name}`" for name, it in theirs.items() if it and it.metadata == field.metadata]


def _row(name, field, note=""):
    default = default_of(field)
    cells = [
        f"`{name}`",
        f"`{default}`" if default and " " not in default else default,
        field.metadata["help"] + ("; repeatable" if field.metadata.get("repeat") else "") + note,
    ]
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def _table(title, intro, rows):
    head = [f"## {title}", "", intro, "", "| Setting | Default | Meaning |", "|---|---|---|"]
    return "\n".join([*head, *rows, ""])


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
