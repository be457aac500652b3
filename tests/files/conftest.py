from tests.decoding.conftest import write

__all__ = ["write"]
