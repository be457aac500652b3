"""The arguments and flags of commands, as click takes them."""

from dataclasses import Field
from typing import Any

import click

from foreshock.values import declared
from foreshock_worker.config import flag_of


class FilesArgument(click.Argument):
    """The files of events that a command reads, as `config.args.files`."""

    def __init__(self, required: bool = True) -> None:
        metavar = "FILE..." if required else "[FILE...]"
        super().__init__(["files"], required=required, nargs=-1, metavar=metavar)

    def get_help_record(self, ctx: click.Context) -> tuple[str, str]:
        return "FILE", "events in any --input-format, gzipped or not; - is standard input"


def flags_for(group: type) -> list[click.Option]:
    """A flag for each setting of a group. `Config` checks the values, whatever their source."""
    fields = declared(group).items()
    return [_flag(name, field) for name, field in fields if not field.metadata.get("file_only")]


def title_of(group: type) -> str:
    return "Mining" if group.__name__ == "Settings" else group.__name__


def default_of(field: Field[Any]) -> str:
    """A setting's default, as a user would write it. Empty if it has none worth showing."""
    default = field.metadata.get("shown", field.metadata["default"])
    if default is None or default is False:
        return ""
    shown = ",".join(default) if isinstance(default, tuple | list | dict) else str(default)
    return shown + (f"; {field.metadata['worker']} for run" if "worker" in field.metadata else "")


def _flag(name: str, field: Field[Any]) -> click.Option:
    repeatable = bool(field.metadata.get("repeat"))
    notes = [f"default: {default}"] if (default := default_of(field)) else []
    notes += ["repeatable"] if repeatable else []
    described = field.metadata["help"] + (f" ({'; '.join(notes)})" if notes else "")
    names = [flag_of(name), name]
    if field.metadata["default"] is False:
        return click.Option(names, is_flag=True, default=None, help=described)
    value = "TIME" if field.name.endswith("_ms") else name.rpartition("_")[2].upper()
    metavar = field.metadata.get("metavar", value)
    return click.Option(names, multiple=repeatable, metavar=metavar, help=described)
