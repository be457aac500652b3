"""What the image's build and the Compose file must keep, whatever a user adds to them."""

import json
import re
import shutil
import tomllib

import pytest

from tests.data import ROOT
from tests.stack.tools import DEPLOY, run

pytestmark = pytest.mark.stack


def test_the_image_is_built_with_pinned_tools():
    steps = (DEPLOY / "Dockerfile").read_text()
    pins = (ROOT / "constraints.txt").read_text()
    needed = tomllib.loads((ROOT / "pyproject.toml").read_text())["build-system"]["requires"]
    installed = re.search(r"pip install .*--constraint constraints.txt (.*)", steps)[1].split()
    assert sorted(installed) == sorted(re.match(r"[\w-]+", each)[0] for each in needed)
    assert all(f"\n{name}==" in pins for name in installed)
    assert "pip wheel --no-build-isolation" in steps


def test_a_service_with_settings_of_its_own_keeps_the_brokers(tmp_path):
    shutil.copytree(DEPLOY, tmp_path / "deploy")
    own = "  worker:\n    environment: {FORESHOCK_POOL: all}\n"
    file = tmp_path / "docker-compose.yml"
    file.write_text((ROOT / "docker-compose.yml").read_text().replace("  worker:\n", own))
    config = json.loads(run("docker-compose", "--file", file, "config", "--format", "json"))
    variables = config["services"]["worker"]["environment"]
    assert (variables["FORESHOCK_BROKERS"], variables["FORESHOCK_POOL"]) == ("kafka:19092", "all")
