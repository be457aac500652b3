"""Serve the live page and its API, until stopped.

foreshock serve --brokers kafka:9092
"""

from foreshock_worker.config import Config
from foreshock_worker.kafka.settings import Connection
from foreshock_worker.monitoring import logs
from foreshock_worker.web.settings import Serving

GROUPS = (Serving, Connection, logs.Logs)


def main(config: Config) -> int:
    settings, connection = config.get(Serving), config.get(Connection)

    from foreshock_worker.web import server
    from foreshock_worker.web.follower import Follower

    logs.setup(config)
    with (
        server.listen(*settings.serve_listen) as listener,
        Follower(connection, settings) as topics,
    ):
        print(f"Serving on {server.url_of(listener)}", flush=True)
        server.serve(listener, topics, settings)
    return 0
