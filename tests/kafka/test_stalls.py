from types import SimpleNamespace

from confluent_kafka import KafkaError, KafkaException

from foreshock_worker.kafka.stalls import StallWatch

QUIET, BUSY = ("routed", 0), ("routed", 1)


def first_stall(reached_at, end_of=lambda _: 1000):
    """The second at which a stall is reported, and the report, or None after 100 seconds."""
    cluster = SimpleNamespace(ends=lambda places, **_: {place: end_of(place) for place in places})
    watch = StallWatch(cluster)
    for second in range(100):
        try:
            watch.check(reached_at(second), second)
        except KafkaException as exception:
            return second, exception.args[0].str()
    return None


def test_a_stalled_partition_is_noticed_within_20_seconds_while_another_flows():
    stall = first_stall(lambda second: {QUIET: min(second, 1), BUSY: second})
    assert stall == (20, "fetching routed [0] has stalled")


def test_a_partition_that_moves_now_and_then_has_not_stalled():
    assert first_stall(lambda second: {BUSY: second // 14}) is None


def test_a_partition_that_is_held_back_for_a_while_starts_its_wait_again():
    assert first_stall(lambda second: {} if second % 15 == 10 else {QUIET: 5}) is None


def test_an_outage_is_no_stall():
    def no_answer(_):
        raise KafkaException(KafkaError(KafkaError._TRANSPORT))

    assert first_stall(lambda _: {QUIET: 5}, no_answer) is None


def test_a_partition_that_is_read_to_its_end_is_no_stall_and_is_seldom_asked_about():
    asked = []
    stall = first_stall(lambda second: {QUIET: 5, BUSY: second}, lambda at: asked.append(at) or 5)
    assert stall is None and asked == [QUIET] * 19
