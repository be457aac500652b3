"""Fixtures for tests that need a broker. Import them by name, in a test module or a conftest.

`site` runs a test twice: on the embedded broker and, under the `kafka` marker, on Apache Kafka.
`real_site` is for tests that carry that marker themselves.
"""

import atexit
from contextlib import ExitStack
from functools import cache

import pytest

from foreshock_worker.kafka.embedded import embedded_broker
from tests.kafka.broker import Broker
from tests.kafka.site import Site


@cache
def shared_broker(**options):
    """One Apache Kafka for the whole run, whichever modules ask for it."""
    stack = ExitStack()
    atexit.register(stack.close)
    return stack.enter_context(Broker(**options))


@pytest.fixture(params=["embedded", pytest.param("real", marks=pytest.mark.kafka)])
def site(request):
    with ExitStack() as stack:
        real = request.param == "real"
        address = shared_broker().address if real else stack.enter_context(embedded_broker())
        yield stack.enter_context(Site(address))


@pytest.fixture
def real_site():
    with Site(shared_broker().address) as site:
        yield site
