import pytest


@pytest.fixture
def write(tmp_path):
    """Writes a file, with its line endings as given, and gives its path."""

    def write_file(name, content):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write_file


@pytest.fixture
def registry():
    from tests.worker.formats.schemas import fake_registry

    with fake_registry() as server:
        yield server
