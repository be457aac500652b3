"""The `foreshock` command: finds the subcommand, reads its settings and sets the exit code."""

import os
import re
import sys
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Mapping, Sequence
from dataclasses import Field
from functools import partial
from importlib import import_module
from io import TextIOWrapper
from types import ModuleType
from typing import Any, NoReturn

from foreshock.values import SettingError, declared
from foreshock_worker.config import Config, declarations, flag_of
from foreshock_worker.errors import Failure, UsageError, did_you_mean
from foreshock_worker.progress import say

COMMANDS = {
    "demo": "watch rules being learnt, on an embedded broker",
    "mine": "find episodes and rules in files, with no broker",
    "inspect": "show how a file or a topic is understood",
    "send": "put a file's events on a topic",
    "feed": "put made-up alarms on a topic, without end",
    "run": "run the worker",
    "findings": "print the worker's live findings",
    "alert": "forward new rules to Alertmanager",
    "retry": "send rejected messages through again",
}

# As a shell reports SIGINT.
INTERRUPTED = 130
HELP_WIDTH = 80
WHERE_SETTINGS_GO = (
    "A setting such as --min-support is also a variable (FORESHOCK_MIN_SUPPORT) and a key\n"
    "of the --config file (min_support). Durations read 250ms, 90s, 5m, 12h or 30d."
)


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        code = _run(sys.argv[1:] if argv is None else argv)
        sys.stdout.flush()
        return code
    except (UsageError, SettingError) as error:
        say(f"foreshock: {error}")
        return 2
    except BrokenPipeError:
        # The reader has all it wants, as `head` does. Python would complain as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (Failure, OSError) as error:
        say(f"foreshock: {error}")
        return 1
    except KeyboardInterrupt:
        return INTERRUPTED


def _run(argv: Sequence[str]) -> int:
    match argv:
        case []:
            print(_overview(), file=sys.stderr)
            return 2
        case ["help", name] if name in COMMANDS:
            _parser(name).print_help()
        case ["-h" | "--help" | "help", *_]:
            print(_overview())
        case ["-V" | "--version", *_]:
            from importlib.metadata import version

            print("foreshock", version("foreshock"))
        case _:
            config = configure(argv, os.environ)
            return int(command(argv[0]).main(config))
    return 0


def configure(argv: Sequence[str], variables: Mapping[str, str]) -> Config:
    """Read a command line that starts with a command's name, and check every setting."""
    name, *arguments = argv
    if name not in COMMANDS:
        advice = did_you_mean(name, COMMANDS) or f"; start with one of {', '.join(COMMANDS)}"
        raise UsageError(f"unknown command {name.partition('=')[0]!r}{advice}")
    config = Config(_parser(name).read(arguments), variables)
    groups = command(name).GROUPS
    config.refuse_unknown(declarations(groups), _every_setting)
    for group in groups:
        config.get(group)
    return config


def command(name: str) -> ModuleType:
    return import_module(f"foreshock_worker.commands.{name}")


def _every_setting() -> list[str]:
    return [setting for name in COMMANDS for setting in declarations(command(name).GROUPS)]


def _commands_with(flag: str) -> list[str]:
    return [name for name in COMMANDS if flag in map(flag_of, declarations(command(name).GROUPS))]


def _overview() -> str:
    return "\n".join(
        [
            "usage: foreshock COMMAND [options]\n",
            "Learns, as alarms stream through Kafka, which ones lead to which.\n",
            *(f"  {name:10}{summary}" for name, summary in COMMANDS.items()),
            "\n`foreshock COMMAND --help` lists its options; `foreshock --version` the version.",
        ]
    )


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message} (see {self.prog} --help)")

    def read(self, arguments: Sequence[str]) -> Any:
        """Parse, with files and flags in any order. What is left over may be a secret."""
        self._negative_number_matcher = re.compile(r"-\d")  # As in `--timezone -05:00`.
        args, left = self.parse_known_intermixed_args(arguments)
        for word in left:
            if word.startswith("-"):
                flag = word.partition("=")[0] if word.startswith("--") else word[:2]
                advice = did_you_mean(flag, self._option_string_actions)
                if takers := _commands_with(flag):
                    advice = f", which is for {', '.join(takers)}{advice}"
                self.error(f"unknown flag {flag}{advice}")
        if left:
            self.error("an argument follows no flag that takes it")
        return args


def _parser(name: str) -> _Parser:
    module = command(name)
    parser = _Parser(
        prog=f"foreshock {name}",
        description=module.__doc__,
        epilog=WHERE_SETTINGS_GO,
        formatter_class=partial(RawDescriptionHelpFormatter, width=HELP_WIDTH),
        allow_abbrev=False,
    )
    if hasattr(module, "add_arguments"):
        module.add_arguments(parser)
    parser.add_argument("--config", metavar="FILE", help="a TOML file of settings")
    # Taken before the settings are added, which would fill a screen.
    parser.usage = parser.format_usage().removeprefix("usage: ").rstrip() + " [settings]"
    for group in module.GROUPS:
        section = parser.add_argument_group(title_of(group).lower())
        for setting, field in declared(group).items():
            if not field.metadata.get("file_only"):
                section.add_argument(flag_of(setting), **_flag(setting, field))
    return parser


def title_of(group: type) -> str:
    return "Mining" if group.__name__ == "Settings" else group.__name__


def default_of(field: Field[Any]) -> str:
    """A setting's default, as a user would write it. Empty if it has none worth showing."""
    default = field.metadata.get("shown", field.metadata["default"])
    if default is None or default is False:
        return ""
    shown = ",".join(default) if isinstance(default, tuple | list | dict) else str(default)
    return shown + (f"; {field.metadata['worker']} for run" if "worker" in field.metadata else "")


def _flag(setting: str, field: Field[Any]) -> dict[str, Any]:
    """The arguments of `add_argument` for a setting."""
    notes = [f"default: {default}"] if (default := default_of(field)) else []
    notes += ["repeatable"] if field.metadata.get("repeat") else []
    described = field.metadata["help"] + (f" ({'; '.join(notes)})" if notes else "")
    flag = {"dest": setting, "help": described.replace("%", "%%"), "default": None}
    if field.metadata["default"] is False:
        return flag | {"action": "store_true"}
    action = "append" if field.metadata.get("repeat") else "store"
    value = "TIME" if field.name.endswith("_ms") else setting.rpartition("_")[2].upper()
    return flag | {"action": action, "metavar": field.metadata.get("metavar", value)}
