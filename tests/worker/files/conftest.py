from tests.worker.commands.conftest import foreshock
from tests.worker.formats.conftest import write

__all__ = ["foreshock", "write"]
