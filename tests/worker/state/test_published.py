"""Reading the topics that the worker publishes."""

import msgpack
import orjson
import pytest

from foreshock_worker.errors import Failure
from foreshock_worker.kafka.embedded import embedded_broker
from foreshock_worker.kafka.published import Feed
from tests.kafka.site import Site
from tests.kafka.waiting import wait_for


@pytest.fixture(scope="module")
def broker():
    with embedded_broker() as address:
        yield address


@pytest.fixture
def site(broker):
    with Site(broker) as site:
        site.create(site.names.warnings)
        yield site


def publish(site, id, state, encode=orjson.dumps, **more):
    record = {"version": 1, "kind": "warning", "id": id, "state": state} | more
    headers = [("kind", record["kind"])]
    site.send_raw([encode(record)], site.names.warnings, key=id, partition=0, headers=headers)


def current(site, **options):
    with Feed(site.cluster, "warnings") as feed:
        return {id: record["state"] for id, record in feed.current(**options).items()}


def test_the_last_record_of_an_id_is_its_state_in_either_format(site):
    for id, state in [("a", "open"), ("b", "open"), ("a", "hit")]:
        publish(site, id, state)
    publish(site, "c", "open", msgpack.packb)
    assert current(site) == {"b": "open", "c": "open"}
    assert current(site, closed=True) == {"a": "hit", "b": "open", "c": "open"}
    assert current(site, keep=lambda record: record["id"] > "b") == {"c": "open"}


def test_an_unreadable_record_fails_the_read_or_is_told_of_and_passed_over(site):
    publish(site, "a", "open", version=2)
    site.send_raw([b"{not json"], site.names.warnings, partition=0)
    publish(site, "b", "open", kind="unwanted")
    with pytest.raises(Failure, match="newer release"):
        current(site)
    failures = []
    with Feed(site.cluster, "warnings", ["unwanted"], failures.append) as feed:
        assert feed.current() == {} and len(failures) == 2
        publish(site, "c", "miss")
        [(id, record)] = wait_for(feed.poll, "the new record")
    assert (id, record["state"]) == ("c", "miss")
