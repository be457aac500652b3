"""Forward new rules, warnings and incidents to Alertmanager.

foreshock alert --alertmanager http://127.0.0.1:9093 --consequent '*_down'
foreshock alert --alertmanager http://127.0.0.1:9093 --on warnings,incidents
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
    from foreshock_worker.alerting.forwarder import forward

    logs.setup(config)
    if settings.alert_listen:
        metrics.serve(*settings.alert_listen)
    forward(config.get(Connection), settings, stop)
    return 0
