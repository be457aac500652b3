"""One module for each command, and nothing else. Only the one that is called is imported.

A command's module has:

- a docstring, which is its `--help`. The first line also stands in `foreshock --help`.
- `GROUPS`, the settings dataclasses that it reads. Each of their fields is a flag, a variable and
  a key of the config file.
- `PARAMETERS`, if it takes arguments that are not settings: click's `Argument`s and `Option`s.
- `main(config)`, which returns the exit code.

To check a shared config file, `mine` imports every module here. So they import Kafka's client and
other slow libraries inside `main`.
"""

import ast
from importlib import import_module
from pathlib import Path
from types import ModuleType

# The order in which a new user needs them. Any other command comes after these.
ORDER = (
    *("demo", "mine", "backtest", "inspect", "send", "feed", "run", "serve"),
    *("findings", "warnings", "incidents", "history", "alert", "inhibit", "retry"),
)

_SOURCES = {path.stem: path for path in Path(__file__).parent.glob("[a-z]*.py")}
COMMANDS = (*(name for name in ORDER if name in _SOURCES), *sorted(_SOURCES.keys() - set(ORDER)))


def command(name: str) -> ModuleType:
    return import_module(f"{__name__}.{name}")


def summary_of(name: str) -> str:
    """The first line of a command's docstring. Importing every command for it would be slow."""
    docstring = ast.get_docstring(ast.parse(_SOURCES[name].read_bytes())) or ""
    return docstring.partition("\n")[0]
