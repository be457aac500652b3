from tests.kafka.fixtures import site  # noqa: F401
