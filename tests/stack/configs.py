"""The deployment's files, as the tools that read them understand them."""

import json
import re
from functools import cache

from tests.stack.tools import DEPLOY, run

DASHBOARD = DEPLOY / "grafana" / "dashboards" / "foreshock.json"
RULES = DEPLOY / "prometheus" / "rules.yml"


@cache
def compose_services():
    return json.loads(run("docker-compose", "config", "--format", "json"))["services"]


def documents(text):
    import yaml

    return list(yaml.safe_load_all(text))


def dashboard_queries():
    panels = json.loads(DASHBOARD.read_text())["panels"]
    return [target["expr"] for panel in panels for target in panel.get("targets", [])]


def alert_names():
    return re.findall(r"- alert: (\w+)", RULES.read_text())
