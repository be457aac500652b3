"""Apache Kafka's jars, from Maven, and what is made from them once and then kept."""

import fcntl
import hashlib
import os
import shutil
import subprocess
from pathlib import Path

POM = Path(__file__).with_name("pom.xml")
PLUGINS = sorted(Path(__file__).with_name("plugins").glob("*.java"))
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "foreshock"


def cached(name, sources, fill):
    """A folder that `fill` has filled from these files. Processes may ask for it at once."""
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()
    folder = CACHE / f"{name}-{digest[:12]}"
    CACHE.mkdir(parents=True, exist_ok=True)
    with open(CACHE / f"{name}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not folder.is_dir():
            partial = folder.with_suffix(".partial")
            shutil.rmtree(partial, ignore_errors=True)
            partial.mkdir()
            fill(partial)
            partial.rename(folder)
    return folder


def jars():
    def fetch(folder):
        goal = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies"
        maven = ["mvn", "--quiet", "--batch-mode", "--file", POM]
        subprocess.run([*maven, goal, f"-DoutputDirectory={folder}"], check=True)

    return cached("kafka", [POM], fetch)


def plugins():
    """The classes with which a broker imitates hosted services."""

    def compile_into(folder):
        subprocess.run(["javac", "-cp", f"{jars()}/*", "-d", folder, *PLUGINS], check=True)

    return cached("kafka-plugins", [POM, *PLUGINS], compile_into)


def java(options=(), classes=None):
    """The start of a command that runs one of Kafka's classes."""
    path = ":".join(map(str, [f"{jars()}/*", *([classes] if classes else [])]))
    return ["java", *options, "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn", "-cp", path]
