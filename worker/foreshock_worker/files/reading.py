"""Reads files into events, and says what could not be read."""

from collections.abc import Sequence

from foreshock_worker.config import Config
from foreshock_worker.errors import UsageError, counted, listed
from foreshock_worker.files.account import Account
from foreshock_worker.files.contents import Contents, name_of
from foreshock_worker.files.passes import FileReader
from foreshock_worker.files.unmatched import unmatched
from foreshock_worker.formats.catalogue import format_of
from foreshock_worker.formats.events import Events
from foreshock_worker.formats.protocol import Format, open_format
from foreshock_worker.formats.settings import Files, Selection
from foreshock_worker.formats.shape import Shape, shape_of
from foreshock_worker.formats.sources import file_input
from foreshock_worker.progress import say


def read_events(paths: Sequence[str], config: Config) -> Events:
    """The files' events. A bad row stops the command, unless `skip-bad-rows` is set."""
    return read_aloud(paths, config)[0]


def read_aloud(paths: Sequence[str], config: Config) -> tuple[Events, Account]:
    """`read_events`, with the account that it has told the user of."""
    events, account = read_files(paths, config)
    for line in account.notes + account.examples:
        say(line)
    if bad := account.reasons.total():
        if not events:
            raise UsageError(f"{counted(bad, 'row')} cannot be read, and no other gave an event")
        if not config.get(Files).skip_bad_rows:
            advice = "add --skip-bad-rows to go on with the rest"
            raise UsageError(f"{counted(bad, 'row')} cannot be read; {advice}")
        say(f"Skipped {counted(bad, 'bad row')}.")
    if left_out := account.left_out():
        say(f"Left out {left_out}.")
    if not events and account.filtered:
        raise UsageError(_all_filtered(paths, config))
    if not events:
        raise UsageError("no event is left" if left_out else "the input has no events")
    if not account.ignored:
        for line in unmatched("--ignore", config.get(Selection).ignore, events.types):
            say(line)
    return events, account


def _all_filtered(paths: Sequence[str], config: Config) -> str:
    """Spells out the conditions, since a preset brings some that the user never typed."""
    shapes = [shape_of(file_input(path, config), Selection()) for path in paths]
    conditions = sorted({each for shape in shapes for each in shape.where})
    if not conditions:
        return "no event is left"
    return f"no event is left by {listed(conditions)}; values are compared whole, and case matters"


def read_files(paths: Sequence[str], config: Config) -> tuple[Events, Account]:
    """All the events that can be read, and an account of the rest."""
    events, account, how = Events(), Account(), config.get(Files)
    formats: dict[Shape, Format] = {}
    for path in paths:
        try:
            with Contents(path, how.encoding) as contents:
                shape = _shape(path, contents, config)
                if shape not in formats:
                    formats[shape] = open_format(shape)
                FileReader(contents, formats[shape], events, how.skip_bad_rows).read(account)
        except UsageError as error:
            raise UsageError(f"{name_of(path)}: {error}") from None
    if formats and all(shape.repeats for shape in formats):
        account.repeated = events.drop_repeats()
    return events, account


def _shape(path: str, contents: Contents, config: Config) -> Shape:
    given = file_input(path, config)
    found = given.input_format or format_of(path, contents.binary().read(8), contents.head)
    return shape_of(given, config.get(Selection), found)
