"""Posts alerts to Alertmanager's v2 API."""

import logging
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor, as_completed
from urllib.parse import unquote, urlsplit

import orjson
import urllib3

from foreshock_worker.alerting.policy import Post
from foreshock_worker.errors import quoted

PATH = "/api/v2/alerts"
TIMEOUT_S = 10
MOST_IN_A_REQUEST = 200
# A member that is this many posts behind the others misses the next, until the minute's repeats.
LONGEST_BACKLOG = 8

log = logging.getLogger(__name__)


class Alertmanager:
    """Every member of a cluster is told, as by Prometheus, and none waits for another."""

    def __init__(self, urls: Sequence[str]) -> None:
        self._peers = [Peer(url) for url in urls]

    def post(self, alerts: Sequence[Post]) -> bool:
        """True as soon as any member has taken them all."""
        starts = range(0, len(alerts), MOST_IN_A_REQUEST)
        bodies = [orjson.dumps(alerts[start : start + MOST_IN_A_REQUEST]) for start in starts]
        deliveries = [peer.deliver(bodies) for peer in self._peers if not peer.is_behind]
        return any(delivery.result() for delivery in as_completed(deliveries))

    def close(self) -> None:
        for peer in self._peers:
            peer.close()


class Peer:
    """One member of the cluster. It has one thread, so that an alert comes before its end."""

    def __init__(self, url: str) -> None:
        parts = urlsplit(url)
        credentials, _, self._address = parts.netloc.rpartition("@")
        self._path = parts.path.rstrip("/").removesuffix(PATH) + PATH
        # Latin-1 both ways, so that the password's bytes go as they were percent-encoded.
        headers = urllib3.make_headers(basic_auth=unquote(credentials, "latin-1") or None)
        self._connections = urllib3.connection_from_url(
            f"{parts.scheme}://{self._address}",
            headers=headers | {"Content-Type": "application/json"},
            timeout=TIMEOUT_S,
            # Nor is a redirect followed: its GET would succeed, and deliver nothing.
            retries=False,
        )
        self._thread = ThreadPoolExecutor(1)
        self._backlog: list[Future[bool]] = []

    @property
    def is_behind(self) -> bool:
        return sum(not delivery.done() for delivery in self._backlog) >= LONGEST_BACKLOG

    def deliver(self, bodies: Sequence[bytes]) -> Future[bool]:
        delivery = self._thread.submit(lambda: all(map(self._request, bodies)))
        self._backlog = [*(each for each in self._backlog if not each.done()), delivery]
        return delivery

    def close(self) -> None:
        """Finish the post that is next, and drop any behind it."""
        for delivery in [each for each in self._backlog if not each.done()][1:]:
            delivery.cancel()
        self._thread.shutdown()
        self._connections.close()

    def _request(self, body: bytes) -> bool:
        try:
            reply = self._connections.urlopen("POST", self._path, body, redirect=False)
        except urllib3.exceptions.HTTPError as error:
            reason = str(error)
        else:
            if reply.status // 100 == 2:
                return True
            reason = f"status {reply.status}, {quoted(reply.data)}"
        log.warning("Alertmanager at %s did not take the alerts: %s", self._address, reason)
        return False
