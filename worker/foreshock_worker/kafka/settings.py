"""How to reach Kafka. Every command that talks to a broker reads this group."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from foreshock.values import count, setting, text, texts

Property = tuple[str, str]

# With another value for one of these, an event or a finding could be lost.
RESERVED = {
    "acks",
    "request.required.acks",
    "allow.auto.create.topics",
    "auto.commit.enable",
    "auto.offset.reset",
    "enable.auto.commit",
    "enable.auto.offset.store",
    "enable.idempotence",
    "enable.partition.eof",
    "group.id",
    "group.protocol",
    "isolation.level",
    "partition.assignment.strategy",
    "transactional.id",
}


def _properties(value: Any) -> tuple[Property, ...]:
    """Pairs from `KEY=VALUE` texts or a TOML table. No error repeats a value: it may be secret."""
    pairs = []
    for item in _lines(value) if isinstance(value, Mapping) else texts(value):
        key, equals, given = item.partition("=")
        key = key.strip()
        if not equals or not re.fullmatch(r"[a-z0-9_]+(\.[a-z0-9_]+)*", key):
            raise ValueError("expected KEY=VALUE, such as security.protocol=SSL")
        if key.removeprefix("topic.") in RESERVED:
            raise ValueError(f"{key} cannot be set: the delivery guarantees rest on its value")
        pairs.append((key, given))
    return tuple(pairs)


def _lines(table: Mapping[str, Any], prefix: str = "") -> list[str]:
    """TOML reads the dots of an unquoted `sasl.username` as nested tables."""
    lines = []
    for key, value in table.items():
        if isinstance(value, Mapping):
            lines += _lines(value, f"{prefix}{key}.")
        else:
            shown = str(value).lower() if isinstance(value, bool) else value
            lines.append(f"{prefix}{key}={shown}")
    return lines


def _properties_from_files(value: Any) -> tuple[Property, ...]:
    return tuple((key, _secret_in(key, path)) for key, path in _properties(value))


def _secret_in(key: str, path: str) -> str:
    try:
        return Path(path).read_text(encoding="utf-8").rstrip("\r\n")
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", "it is not UTF-8 text")
        raise ValueError(f"cannot read the file named for {key}: {reason}") from None


def _name(value: Any) -> str:
    if not re.fullmatch(r"[A-Za-z0-9._-]{1,200}", text(value)):
        raise ValueError(f"expected up to 200 letters, digits, '.', '_' or '-', not {value!r}")
    return str(value)


@dataclass(frozen=True, repr=False)
class Connection:
    """Where Kafka is, and how to sign in."""

    brokers: str = setting(
        "127.0.0.1:9092",
        lambda value: ",".join(texts(value)),
        "the brokers to start from, comma-separated",
        metavar="HOST:PORT",
    )
    name: str = setting("foreshock", _name, "the prefix of the worker's topics and groups")
    replication_factor: int | None = setting(
        None, count, "replicas of each topic that is made: 3, or every broker if there are fewer"
    )
    kafka: tuple[Property, ...] = setting(
        (), _properties, "any librdkafka property", repeat=True, secret=True, metavar="KEY=VALUE"
    )
    kafka_from_file: tuple[Property, ...] = setting(
        (),
        _properties_from_files,
        "a librdkafka property whose value is in a file, such as sasl.password",
        repeat=True,
        secret=True,
        metavar="KEY=FILE",
    )
    sasl_password: str | None = setting(
        None,
        text,
        "the SASL password; give it as a variable, since others can see flags",
        secret=True,
    )
    msk_region: str | None = setting(
        None, text, "sign in to Amazon MSK with IAM, in this AWS region", metavar="REGION"
    )

    @property
    def properties(self) -> dict[str, str]:
        """What the user set, for every client."""
        password = {"sasl.password": self.sasl_password} if self.sasl_password else {}
        given = dict(self.kafka + self.kafka_from_file)
        return {"bootstrap.servers": self.brokers} | given | password

    def redact(self, message: str) -> str:
        """Blank out the secrets in a message that came from elsewhere."""
        for key, value in self.properties.items():
            if value and re.search(r"password|secret|passphrase|key\.pem|\.config$", key):
                message = message.replace(value, "[hidden]")
        return message
