from tests.worker.decoding.conftest import write

__all__ = ["write"]
