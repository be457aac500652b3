"""Score warnings and incidents on your own history.

Files are replayed in order of time through the worker's own logic, which starts
from nothing and never sees the future.

foreshock backtest alarms.csv --pool all
foreshock backtest alarms.csv --pool all --consequent 'fail*' --output report.html
"""

from foreshock.settings import Settings, Watching
from foreshock_worker.backtest.settings import Scoring
from foreshock_worker.config import Config
from foreshock_worker.errors import UsageError
from foreshock_worker.file_mining import refuse_to_overwrite
from foreshock_worker.formats.settings import Files, Input
from foreshock_worker.memory import Memory
from foreshock_worker.output.settings import Output
from foreshock_worker.parameters import FilesArgument

GROUPS = (Input, Files, Settings, Watching, Scoring, Memory, Output)
PARAMETERS = (FilesArgument(),)


def main(config: Config) -> int:
    from foreshock_worker.backtest.running import Run

    watching, output = config.get(Watching), config.get(Output)
    if not (watching.warnings or watching.incidents):
        raise UsageError("with both warnings and incidents off, there is nothing to backtest")
    refuse_to_overwrite(config.args.files, output.output)
    Run(config).write(output)
    return 0
