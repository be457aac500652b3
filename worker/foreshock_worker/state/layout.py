"""Refuses to run with settings that would send a key away from its stored history."""

from confluent_kafka import OFFSET_BEGINNING

from foreshock_worker.errors import UsageError
from foreshock_worker.kafka.reading import Reader
from foreshock_worker.kafka.settings import Connection
from foreshock_worker.kafka.topics import START_AFRESH, Names
from foreshock_worker.kafka.writing import Writer
from foreshock_worker.state.records import FORMAT, Layout


def claim(connection: Connection, ours: Layout) -> None:
    """Call before routing anything. Of workers that start together, the first to write wins."""
    topic = Names(connection.name).state
    while (stored := _first_layout(connection, topic)) is None:
        writer = Writer(connection, {"message.timeout.ms": 10_000, "enable.idempotence": False})
        writer.send(topic, value=FORMAT.pack(ours), partition=0)
        writer.drain()
    refuse_change(stored, ours)


def refuse_change(stored: Layout, ours: Layout) -> None:
    if stored.partitions != ours.partitions:
        raise UsageError(
            f"the state was made on {stored.partitions} partitions, and the topics now have"
            f" {ours.partitions}, which would misplace keys; start afresh under another --name"
        )
    if stored.pool != ours.pool:
        raise UsageError(
            f"pool: {ours.pool or 'off'} would misplace the keys of the state, which was made with"
            f" --pool {stored.pool or 'off'}; {START_AFRESH}"
        )


def _first_layout(connection: Connection, topic: str) -> Layout | None:
    with Reader(connection, topic, {0: OFFSET_BEGINNING}) as reader:
        records = (FORMAT.unpack(message.value()) for message in reader.to_end())
        return next((record for record in records if isinstance(record, Layout)), None)
