from tests.kafka.fixtures import real_site

__all__ = ["real_site"]
