from tests.kafka.fixtures import real_site, site  # noqa: F401
