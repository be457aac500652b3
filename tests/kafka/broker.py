"""One real Apache Kafka broker on loopback, from its Maven artifacts. `make kafka` runs this."""

import fcntl
import hashlib
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from foreshock_worker.kafka.cluster import Cluster, Unreachable
from foreshock_worker.kafka.settings import Connection
from tests.kafka.waiting import free_port, wait_for

POM = Path(__file__).with_name("pom.xml")
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "foreshock"

QUICK_START = ("-Xmx512m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1")

# One node, and short timers so that groups, aborts and compaction take no longer than they must.
SETTINGS = {
    "process.roles": "broker,controller",
    "node.id": 1,
    "controller.listener.names": "CONTROLLER",
    "inter.broker.listener.name": "PLAINTEXT",
    "offsets.topic.replication.factor": 1,
    "offsets.topic.num.partitions": 1,
    "transaction.state.log.replication.factor": 1,
    "transaction.state.log.min.isr": 1,
    "transaction.state.log.num.partitions": 1,
    "transaction.abort.timed.out.transaction.cleanup.interval.ms": 1000,
    "group.initial.rebalance.delay.ms": 0,
    "group.min.session.timeout.ms": 1000,
    "broker.heartbeat.interval.ms": 500,
    "broker.session.timeout.ms": 4000,
    "log.cleaner.backoff.ms": 500,
    "log.cleaner.dedupe.buffer.size": 16 * 2**20,
    "log.index.size.max.bytes": 2**20,
    "num.network.threads": 2,
    "num.io.threads": 4,
}


def jars():
    """The folder of Kafka's jars, fetched on first use."""
    folder = CACHE / f"kafka-{hashlib.sha256(POM.read_bytes()).hexdigest()[:12]}"
    CACHE.mkdir(parents=True, exist_ok=True)
    with open(CACHE / "kafka.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not folder.is_dir():
            partial = folder.with_suffix(".partial")
            goal = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies"
            maven = ["mvn", "--quiet", "--batch-mode", "--file", POM]
            subprocess.run([*maven, goal, f"-DoutputDirectory={partial}"], check=True)
            partial.rename(folder)
    return folder


class Broker:
    """A context manager. `listeners` maps more listeners' names to their security protocols."""

    def __init__(self, port=None, settings=None, listeners=None, java=QUICK_START):
        protocols = {"PLAINTEXT": "PLAINTEXT", "CONTROLLER": "PLAINTEXT", **(listeners or {})}
        self.addresses = {name: f"127.0.0.1:{free_port()}" for name in protocols}
        if port:
            self.addresses["PLAINTEXT"] = f"127.0.0.1:{port}"
        self.address = self.addresses["PLAINTEXT"]
        self.process = None
        self._java = ["java", *java]
        self._java += ["-Dorg.slf4j.simpleLogger.defaultLogLevel=warn", "-cp", f"{jars()}/*"]
        self.folder = Path(tempfile.mkdtemp(prefix="foreshock-kafka-"))
        self._file = self.folder / "server.properties"
        own = {
            "log.dirs": self.folder / "data",
            "controller.quorum.voters": f"1@{self.addresses['CONTROLLER']}",
            "listeners": ",".join(f"{name}://{at}" for name, at in self.addresses.items()),
            "listener.security.protocol.map": ",".join(map(":".join, protocols.items())),
        }
        every = SETTINGS | own | (settings or {})
        self._file.write_text("".join(f"{key}={value}\n" for key, value in every.items()))

    def __enter__(self):
        try:
            formatting = [
                "format",
                "--cluster-id",
                "Zm9yZXNob2NrLXRlc3RzLg",
                "--config",
                self._file,
            ]
            tool = [*self._java, "kafka.tools.StorageTool", *formatting]
            subprocess.run(tool, check=True, stdout=subprocess.DEVNULL)
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.stop(signal.SIGKILL)
        shutil.rmtree(self.folder)

    def start(self):
        with open(self.folder / "broker.log", "a") as log:
            command = [*self._java, "kafka.Kafka", self._file]
            self.process = subprocess.Popen(command, stdout=log, stderr=log)
        wait_for(self._answers, "Kafka to start", timeout_s=180)

    def stop(self, how=signal.SIGTERM):
        """The data stays, for the next `start`."""
        if self.process:
            self.process.send_signal(how)
            self.process.wait()

    @contextmanager
    def down(self, how):
        self.stop(how)
        try:
            yield
        finally:
            self.start()

    def _answers(self):
        assert self.process.poll() is None, (self.folder / "broker.log").read_text()[-4000:]
        try:
            return Cluster(Connection(brokers=self.address), patience_s=0.5)
        except Unreachable:
            return None


def main():
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with Broker(port=int(sys.argv[1]) if sys.argv[1:] else 9092) as broker:
            print(f"Apache Kafka is on {broker.address}. Ctrl-C stops it and deletes its data.")
            sys.stdout.flush()
            return broker.process.wait()
    except KeyboardInterrupt:
        return 0


if __name__ == "__main__":
    sys.exit(main())
