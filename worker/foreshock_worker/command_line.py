"""Turns the modules of `commands/` into click's commands, with their help and their errors."""

import os
from collections.abc import Mapping
from inspect import cleandoc
from types import SimpleNamespace

import click

from foreshock_worker.commands import COMMANDS, command, summary_of
from foreshock_worker.config import Config, declarations, flag_of
from foreshock_worker.errors import UsageError, did_you_mean
from foreshock_worker.parameters import flags_for, title_of

CONTEXT = {"help_option_names": ["-h", "--help"]}
WHERE_SETTINGS_GO = (
    "A setting such as --min-support is also a variable (FORESHOCK_MIN_SUPPORT) and a key "
    "of the --config file (min_support). Durations read 250ms, 90s, 5m, 12h or 30d."
)


class Commands(click.Group):
    """Imports a command only when it is called."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        return Command(cmd_name)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary_of(name)) for name in COMMANDS])


class Command(click.Command):
    """A word that is out of place may be a password, so no error here repeats one."""

    allow_extra_args = True

    def __init__(self, name: str) -> None:
        if name not in COMMANDS:
            advice = did_you_mean(name, COMMANDS) or f"; start with one of {', '.join(COMMANDS)}"
            raise UsageError(f"unknown command {name.partition('=')[0]!r}{advice}")
        self._module = module = command(name)
        file = click.Option(["--config"], metavar="FILE", help="a TOML file of settings")
        params: list[click.Parameter] = [*getattr(module, "PARAMETERS", ()), file]
        self._sections = {"Arguments": params.copy()}
        for group in module.GROUPS:
            # A name that is in two groups is one flag, which sets both.
            taken = {param.name for param in params}
            self._sections[title_of(group)] = [f for f in flags_for(group) if f.name not in taken]
            params += self._sections[title_of(group)]
        self._flags = [flag for param in params for flag in param.opts if flag.startswith("-")]
        super().__init__(name, CONTEXT, params=params, epilog=WHERE_SETTINGS_GO)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            if super().parse_args(ctx, args):
                ctx.fail("an argument follows no flag that takes it")
            self._refuse_flags_as_values(ctx)
        except click.UsageError as error:
            raise UsageError(f"{self._reason(error)} (see foreshock {self.name} --help)") from None
        return []

    def configure(self, ctx: click.Context, variables: Mapping[str, str]) -> Config:
        """Check every setting, before the command does anything."""
        given = {k: list(v) if isinstance(v, tuple) else v for k, v in ctx.params.items()}
        config = Config(SimpleNamespace(**given), variables)
        config.refuse_unknown(declarations(self._module.GROUPS), _every_setting)
        for group in self._module.GROUPS:
            config.get(group)
        return config

    def invoke(self, ctx: click.Context) -> int:
        return int(self._module.main(self.configure(ctx, os.environ)))

    def format_help_text(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        # Wrapping would break the examples.
        formatter.write(f"\n{cleandoc(self._module.__doc__ or '')}\n")

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, params in self._sections.items():
            if rows := [row for param in params if (row := param.get_help_record(ctx))]:
                with formatter.section(title):
                    formatter.write_dl(rows, col_max=22)

    def _refuse_flags_as_values(self, ctx: click.Context) -> None:
        """click would take `--output --skip-bad-rows` as the name of a file to write."""
        for param in self.params:
            given = ctx.params[str(param.name)]
            values = given if isinstance(given, tuple) else [given]
            if isinstance(param, click.Option) and any(value in self._flags for value in values):
                ctx.fail(f"{param.opts[-1]} is missing its value")

    def _reason(self, error: click.UsageError) -> str:
        if isinstance(error, click.NoSuchOption):
            flag = error.option_name
            advice = did_you_mean(flag, self._flags)
            if takers := [name for name in COMMANDS if flag in map(flag_of, _settings_of(name))]:
                advice = f", which is for {', '.join(takers)}{advice}"
            return f"unknown flag {flag}{advice}"
        if isinstance(error, click.MissingParameter) and error.param:
            return f"required: {(error.param.metavar or error.param.opts[-1]).rstrip('.')}"
        return error.format_message().removesuffix(".")


@click.group(
    cls=Commands,
    context_settings=CONTEXT | {"ignore_unknown_options": True},
    options_metavar="",
    subcommand_metavar="COMMAND [OPTIONS]",
    epilog="`foreshock COMMAND --help` lists a command's options.",
)
@click.version_option(
    None, "-V", "--version", package_name="foreshock", message="%(prog)s %(version)s"
)
def foreshock() -> None:
    """Learns, as alarms stream through Kafka, which ones lead to which."""


def _settings_of(name: str) -> list[str]:
    return list(declarations(command(name).GROUPS))


def _every_setting() -> list[str]:
    return [setting for name in COMMANDS for setting in _settings_of(name)]
