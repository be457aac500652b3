from typing import NamedTuple

import pytest

from foreshock_worker.cli import main
from tests.kafka.fixtures import real_site, site
from tests.worker.formats.conftest import write

__all__ = ["real_site", "site", "write"]


class Ended(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def foreshock(capfd):
    """Runs a command in this process."""
    return lambda *arguments: Ended(main(list(map(str, arguments))), *capfd.readouterr())
