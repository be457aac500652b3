"""Real senders and a real Schema Registry, each fetched or built on first use and then kept.

`python -m tests.senders.programs NAME...` gets them ahead of the tests.
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from tests.kafka.java import cached

HERE = Path(__file__).parent
TELEGRAF = "github.com/influxdata/telegraf@v1.37.2"
TELEGRAF_PLUGINS = "custom,inputs.snmp_trap,outputs.kafka,serializers.json"
# With the libraries that a bare Debian lacks.
RSYSLOG_PACKAGES = "rsyslog rsyslog-kafka libestr0 libfastjson4 liblognorm5 librdkafka1"
# Without optimising, which would only make the build longer.
GO_BUILD = ["go", "build", "-p=1", "-gcflags=all=-N -l", "-ldflags=-s -w"]


def built_from(name, *commands):
    """A copy of the folder of that name, in which the commands have run."""

    def make(folder):
        shutil.copytree(HERE / name, folder, dirs_exist_ok=True)
        for command in commands:
            subprocess.run(command, cwd=folder, check=True)

    sources = sorted(path for path in (HERE / name).rglob("*") if path.is_file())
    return cached(name, sources, make)


def registry():
    folder = built_from("registry", ["mvn", "--quiet", "--batch-mode", "package"])
    return folder / "target" / "quarkus-app" / "quarkus-run.jar"


def collector():
    return built_from("collector", [*GO_BUILD, "-mod=mod", "-o", "otelcol", "."]) / "otelcol"


def telegraf():
    def make(folder):
        found = subprocess.check_output(["go", "mod", "download", "-json", TELEGRAF], cwd=folder)
        build = [*GO_BUILD, "-tags", TELEGRAF_PLUGINS, "-o", folder / "telegraf", "./cmd/telegraf"]
        subprocess.run(build, cwd=json.loads(found)["Dir"], check=True)

    return cached("telegraf", [Path(__file__)], make) / "telegraf"


def rsyslog():
    """The root of its packages. They are only unpacked, since installing starts a system logger."""

    def make(folder):
        subprocess.run(["apt-get", "download", *RSYSLOG_PACKAGES.split()], cwd=folder, check=True)
        for package in list(folder.glob("*.deb")):
            subprocess.run(["dpkg", "--extract", package, folder], check=True)
            os.remove(package)

    return cached("rsyslog", [Path(__file__)], make)


if __name__ == "__main__":
    programs = {each.__name__: each for each in (registry, collector, telegraf, rsyslog)}
    for wanted in sys.argv[1:]:
        print(programs[wanted]())
