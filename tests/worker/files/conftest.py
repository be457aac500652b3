from tests.worker.formats.conftest import write

__all__ = ["write"]
