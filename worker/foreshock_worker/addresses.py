"""Reads the settings that name a place on the network."""

import re
from typing import Any
from urllib.parse import urlsplit

from foreshock.values import texts

# No @ in the path: it follows a password with a bare /, whose start would be logged as the port.
URL = re.compile(
    r"""https?://
    ([^/?#]*@)?                       # credentials
    (\[[^/?#@\]]+\] | [^/?#@:\[\]]+)  # host
    (:\d*)?
    (/[^?#@]*)?""",
    re.VERBOSE | re.IGNORECASE,
)


def address(value: Any) -> tuple[str, int]:
    """The host and the port to listen on."""
    host, _, port = str(value).rpartition(":")
    if not host or not port.isdecimal() or int(port) > 65535:
        raise ValueError(f"expected HOST:PORT, such as 127.0.0.1:6066, not {value!r}")
    return host.strip("[]"), int(port)


def url(value: Any) -> str:
    """No error repeats a URL, which may hold a password."""
    if not isinstance(value, str) or not _is_url(value):
        raise ValueError(
            "expected a URL such as http://127.0.0.1:9093; "
            "percent-encode punctuation in a user name or password, such as %2F for /"
        )
    return value


def urls(value: Any) -> tuple[str, ...]:
    return tuple(map(url, texts(value)))


def _is_url(written: str) -> bool:
    try:
        parts = urlsplit(written)
        # As the socket will, which refuses an empty or overlong label.
        host, port = (parts.hostname or "").encode("idna"), parts.port
    except ValueError:
        return False
    return bool(host and port != 0 and re.fullmatch("[!-~]+", written) and URL.fullmatch(written))
