"""`--uncompiled` runs the tests on the plain Python files, where every index is checked."""

import sys
from importlib.machinery import FileFinder, SourceFileLoader

import pytest


class SourceOnly:
    @staticmethod
    def find_spec(name, path, target=None):
        if not name.startswith("foreshock") or not path:
            return None
        return FileFinder(path[0], (SourceFileLoader, [".py"])).find_spec(name)


def pytest_addoption(parser):
    parser.addoption("--uncompiled", action="store_true", help="ignore the compiled modules")


def pytest_configure(config):
    if config.getoption("uncompiled"):
        sys.meta_path.insert(0, SourceOnly)


def pytest_collection_modifyitems(config, items):
    if config.getoption("uncompiled"):
        items[:] = [item for item in items if not item.get_closest_marker("large")]


@pytest.fixture
def compiled(request):
    return not request.config.getoption("uncompiled")
