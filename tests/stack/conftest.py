from tests.kafka.fixtures import real_site  # noqa: F401
