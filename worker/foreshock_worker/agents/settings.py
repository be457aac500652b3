"""The settings that only the running worker has."""

from dataclasses import dataclass

from foreshock.values import count, one_of, or_none, positive_duration, setting
from foreshock_worker.addresses import address


@dataclass(frozen=True)
class Worker:
    """What `run` publishes, serves and keeps."""

    output_format: str = setting(
        "json", one_of("json", "msgpack"), "how records are written: json or msgpack"
    )
    publish: str = setting(
        "all", one_of("all", "rules"), "all, or rules to leave episodes off the topic"
    )
    listen: tuple[str, int] = setting(
        "127.0.0.1:6066",
        address,
        "where to serve /metrics, /healthz and /readyz; port 0 takes any that is free",
        metavar="HOST:PORT",
    )
    partitions: int | None = setting(
        None, count, "partitions of the worker's topics, and so the most workers: 8 when first made"
    )
    max_keys: int | None = setting(
        1_000_000, or_none(count), "the most keys on one worker; events of more are rejected"
    )
    snapshot_every_ms: int = setting(
        "1h", positive_duration, "snapshot a changed partition this often, even if its log is small"
    )
    tombstone_after_ms: int = setting(
        "1d", positive_duration, "how long a retired finding stays on the topic"
    )
    keep_closed_ms: int = setting(
        "7d", positive_duration, "how long a closed warning or incident stays on its topic"
    )
