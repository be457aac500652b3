"""The settings of `serve`."""

import re
from dataclasses import dataclass
from typing import Any

from foreshock.values import setting, texts
from foreshock_worker.addresses import address
from foreshock_worker.memory import default_limit_bytes, size

USUAL_BYTES = 400_000_000


def _host_names(value: Any) -> tuple[str, ...]:
    names = tuple(name.strip().lower() for each in texts(value) for name in each.split(","))
    for name in names:
        if not re.fullmatch(r"[\w.-]+|\[[0-9a-f:.]+\]", name):
            raise ValueError(f"expected a name with no port, such as ops.example.com, not {name!r}")
    return tuple(name.strip("[]") for name in names)


@dataclass(frozen=True)
class Serving:
    """Where the live page is served, and how much it holds."""

    serve_listen: tuple[str, int] = setting(
        "127.0.0.1:6070",
        address,
        "where to serve the page and its API; port 0 takes any that is free",
        metavar="HOST:PORT",
    )
    serve_hosts: tuple[str, ...] = setting(
        (),
        _host_names,
        "a host name that the page is reached by, besides localhost; others are then refused",
        repeat=True,
        metavar="NAME",
    )
    serve_memory: int | None = setting(
        None,
        size,
        "the most memory to spend on records; the oldest closed ones go first",
        shown="400MB, or less in a small container",
        metavar="SIZE",
    )
    consequent: tuple[str, ...] = setting(
        (), texts, "count recall over this type, or glob, as the workers warn of it", repeat=True
    )

    @property
    def most_bytes(self) -> int:
        return self.serve_memory or min(USUAL_BYTES, default_limit_bytes() // 2)
