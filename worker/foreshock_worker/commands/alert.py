"""Forward new rules to Alertmanager, until stopped.

foreshock alert --alertmanager http://127.0.0.1:9093 --consequent '*_down'
"""

from foreshock_worker.alerting.settings import Alerting
from foreshock_worker.config import Config
from foreshock_worker.errors import UsageError
from foreshock_worker.kafka.settings import Connection
from foreshock_worker.monitoring import logs
from foreshock_worker.stopping import Stop

GROUPS = (Alerting, Connection, logs.Logs)


def main(config: Config) -> int:
    settings = config.get(Alerting)
    if not settings.alertmanager:
        raise UsageError("say where alerts go, such as --alertmanager http://127.0.0.1:9093")
    stop = Stop()

    from foreshock_worker.alerting import metrics
    from foreshock_worker.alerting.forwarder import Forwarder

    logs.setup(config)
    if settings.alert_listen:
        metrics.serve(*settings.alert_listen)
    Forwarder(config.get(Connection), settings, stop).run()
    return 0
