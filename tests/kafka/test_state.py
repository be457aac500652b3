"""What is stored: snapshots, trimming, changed settings, and what is refused."""

import os

import msgpack
import pytest
from confluent_kafka import KafkaException
from confluent_kafka.admin import NewPartitions

from foreshock_worker.clock import now_ms
from foreshock_worker.kafka.writing import Writer
from foreshock_worker.state.records import FORMAT, Seal
from tests.kafka.agreement import assert_agrees, ids, mine, stored_forests
from tests.kafka.traffic import Traffic, cascades, some_alarms
from tests.kafka.waiting import wait_for

pytestmark = pytest.mark.kafka

SMALL = ["--partitions", 2]


def mined_and_stopped(site, events, *flags):
    site.send(events)
    site.start(*SMALL, *flags)
    site.settle()
    site.stop()


def refusal(site, *flags):
    worker = site.launch(*flags)
    assert worker.exit_code() == 2, worker.log
    return worker.log.splitlines()[-1]


def test_the_internal_topics_hold_one_snapshot_and_no_log_behind_it(real_site):
    with Traffic(real_site) as traffic:
        worker = real_site.start(*SMALL, "--snapshot-every", "100ms")
        worker.wait_for(lambda: worker.metric("snapshot_seconds_count") > 10, "many snapshots")
    assert_agrees(real_site, mine(traffic.sent))

    assert not real_site.records(real_site.names.routed)
    state = [FORMAT.unpack(each.value()) for each in real_site.records(real_site.names.state)]
    assert len(state) == 6
    assert sum(isinstance(record, Seal) for record in state) == 2


def test_a_state_of_100_mb_fits_the_default_message_limit(real_site):
    # Long type names that cannot be compressed make a large state of few events.
    at, flags = now_ms(), ["--partitions", 1, "--warnings", "off", "--incidents", "off"]
    events = [(f"k{n // 50}", os.urandom(1000).hex(), at - n * 10**6 // 50) for n in range(52_000)]
    real_site.send(events)
    real_site.start(*flags)
    real_site.settle()
    real_site.stop()

    worker = real_site.start(*flags)

    assert worker.metric("state_bytes") > 100_000_000
    assert worker.metric("history_events") == len(events)
    assert not real_site.records(real_site.names.routed)


def test_new_settings_apply_to_the_stored_history(real_site):
    events = some_alarms(2000)
    mined_and_stopped(real_site, events)
    before = ids(real_site.live(), "episode")
    flags = ["--min-support", 20, "--span", "2h", "--ignore", "login"]

    real_site.start(*flags)

    mined = mine(events, *flags)
    assert before - ids(mined, "episode") and ids(mined, "episode") - before
    assert_agrees(real_site, mined, *flags)


def test_findings_published_since_the_snapshot_are_not_left_live_after_a_crash(real_site):
    events = cascades("often", 30) + cascades("seldom", 8)
    real_site.send(events)
    worker = real_site.start(*SMALL)
    real_site.settle()
    worker.kill()
    assert {finding["key"] for finding in real_site.live()} == {"often", "seldom"}

    real_site.start("--min-support", 20)

    assert_agrees(real_site, mine(events, "--min-support", 20), "--min-support", 20)
    assert {finding["key"] for finding in real_site.live()} == {"often"}


def test_publish_rules_takes_the_episodes_off_the_topic(real_site):
    mined_and_stopped(real_site, cascades("sw1"))
    mined_and_stopped(real_site, [], "--publish", "rules")
    assert [finding["kind"] for finding in real_site.live()] == ["rule"]


def test_a_change_that_would_misplace_keys_is_refused_and_harms_nothing(real_site):
    events = cascades("sw1")
    mined_and_stopped(real_site, events)
    real_site.send(events)

    assert "was made with --pool off" in refusal(real_site, "--pool", "all")
    assert "has 2 partitions, not 3" in refusal(real_site, "--partitions", 3)
    more = [NewPartitions(topic, 3) for topic in real_site.names.paired]
    for answer in real_site.cluster.admin.create_partitions(more).values():
        answer.result()
    assert "another --name" in refusal(real_site)
    assert not real_site.records(real_site.names.routed)


def test_a_newer_state_format_is_refused(real_site):
    mined_and_stopped(real_site, cascades("sw1"))
    real_site.send_raw(
        [msgpack.packb([FORMAT.version + 1, "Layout"])], real_site.names.state, partition=1
    )
    assert "run the newer release" in refusal(real_site)


@pytest.mark.parametrize(
    ("topic", "settings", "advice"),
    [
        ("routed", {}, "retention.ms=-1"),
        ("state", {"cleanup_policy": "compact", "retention_ms": -1}, "cleanup.policy=delete"),
        ("findings", {}, "cleanup.policy=compact"),
        ("rejected", {"cleanup_policy": "compact"}, "cleanup.policy=delete"),
        ("positions", {}, "cleanup.policy=compact"),
    ],
)
def test_an_existing_topic_that_would_lose_state_is_refused(real_site, topic, settings, advice):
    real_site.create(f"{real_site.name}.{topic}", 2, **settings)
    assert advice in refusal(real_site).partition("would lose state")[2]


def test_a_write_does_not_make_a_topic_with_the_brokers_settings(real_site):
    writer = Writer(real_site.connection, {"topic.metadata.propagation.max.ms": 100})
    writer.send(real_site.names.routed, value=b"")
    with pytest.raises(KafkaException, match="Unknown topic"):
        writer.drain()
    assert not real_site.cluster.partitions(real_site.names.routed)


def test_a_log_that_lost_records_is_not_passed_over(real_site):
    real_site.send(cascades("sw1"))
    worker = real_site.start(*SMALL)
    real_site.settle()
    worker.kill()
    routed = real_site.cluster.every_partition([real_site.names.routed])
    real_site.cluster.trim(real_site.cluster.ends(routed))

    worker = real_site.launch()

    assert worker.exit_code() == 1
    assert "records were deleted" in worker.log.splitlines()[-1]


def test_tombstones_survive_restarts_and_spare_a_finding_that_came_back(real_site):
    strict = ["--min-support", 20]
    mined_and_stopped(real_site, cascades("gone") + (back := cascades("back")))
    worker = real_site.start(*strict)
    worker.wait_for(lambda: not real_site.live(), "every finding to be retired")
    more = cascades("back", 14, start_ms=back[-1][2] + 10**7)
    real_site.send(more)
    real_site.settle()
    worker.kill()
    gone = {finding["id"] for finding in real_site.changes() if finding["key"] == "gone"}

    def buried():
        records = real_site.records(real_site.names.findings)
        return sorted(record.key().decode() for record in records if record.value() is None)

    assert not buried()
    worker = real_site.start(*strict, "--tombstone-after", "1ms")
    worker.wait_for(buried, "tombstones")
    real_site.stop()
    real_site.start(*strict, "--tombstone-after", "1ms")

    assert_agrees(real_site, mine(cascades("gone") + back + more, *strict), *strict)
    assert buried() == sorted(gone)


def told(site):
    serial = (each for each in site.changes() if each["order"] == "serial")
    return [(each["key"], *each["events"], each["change"]) for each in serial]


def test_a_key_that_was_dropped_and_revived_is_restored_without_its_old_events(real_site):
    # The event times are within one horizon of each other, so only the drop can forget any.
    at, flags = now_ms(), ["--horizon", "3s", "--min-support", 1]
    story = [("sw1", type, change) for type in ("old", "fresh") for change in ("new", "retired")]
    mined_and_stopped(real_site, [("sw1", "old", at)], "--min-support", 1)
    worker = real_site.start(*flags)
    worker.wait_for(lambda: story[1] in told(real_site), "the key to be dropped")
    assert real_site.changes()[-1]["reason"] == "aged_out"
    real_site.send([("sw1", "fresh", at + 1)])
    worker.wait_for(lambda: story[2] in told(real_site), "the key to be revived")
    worker.kill()

    restored = [each for forest in stored_forests(real_site, *flags) for each in forest.findings()]
    assert ["old"] not in [each.events for each in restored]
    worker = real_site.start(*flags)
    worker.wait_for(lambda: story[3] in told(real_site), "the key to be dropped again")
    assert told(real_site) == story


def test_an_outage_longer_than_the_horizon_drops_no_key_that_has_input_waiting(real_site):
    at, flags = now_ms(), ["--horizon", "2s", "--min-support", 1]
    mined_and_stopped(real_site, [("busy", "a", at), ("idle", "a", at)], "--min-support", 1)
    stopped_ms = now_ms()
    real_site.send_raw([b"[]"] * 400_000, partition=0)
    real_site.send([("busy", "b", at + 1)], partition=0)
    wait_for(lambda: now_ms() > stopped_ms + 2000, "a horizon to pass")

    worker = real_site.start(*flags)

    wanted = {("idle", "a", "retired"), ("busy", "a", "b", "new")}
    worker.wait_for(lambda: wanted <= set(told(real_site)), "only the idle key to be dropped")
