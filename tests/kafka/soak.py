"""Random faults under traffic on three brokers, and then a comparison with `mine` and a replay.

    python -m tests.kafka.soak [--seed N] [--faults N] [--rate EVENTS_A_SECOND]

The seed fixes the events and the faults, though not their timing. The workers have the shipped
client settings. One is killed only by the last fault, so that whatever it leaks adds up.
SIGUSR1 makes the next fault the last, so that a run can be cut short and still be checked.
"""

import argparse
import random
import signal
import time
from collections import Counter, defaultdict
from threading import Event
from typing import NamedTuple

from tests.kafka.agreement import assert_agrees, mine
from tests.kafka.brokers import Brokers
from tests.kafka.canaries import Canaries
from tests.kafka.process import descriptors_of, threads_of
from tests.kafka.replay import RoutedCopy
from tests.kafka.site import Site
from tests.kafka.traffic import Traffic, alarms, with_live_keys

WORKERS = 3
PARTITIONS = 6
INPUT_PARTITIONS = 5
FLAGS = ["--partitions", PARTITIONS, "--snapshot-every", "10s"]
# This share of the faults is followed by the next before the workers have recovered.
OVERLAPPING = 0.25
# A few clients are made only when first needed, and the histories grow. A client that leaked at
# each restore would add hundreds of threads.
SPARE_THREADS = 25
SPARE_DESCRIPTORS = 60
SPARE_MB = 100

cut_short = Event()


class Faults:
    def __init__(self, brokers, site, workers, canaries, rng):
        self.brokers, self.site, self.workers = brokers, site, workers
        self.canaries, self.rng = canaries, rng

    def kill_a_worker(self):
        self._replace(self.rng.randrange(1, WORKERS), lambda worker: worker.kill())

    def stop_a_worker(self):
        self._replace(self.rng.randrange(1, WORKERS), lambda worker: worker.stop())

    def kill_every_worker(self):
        for worker in self.workers:
            worker.kill()
        self.workers = [self.site.launch(*FLAGS) for _ in range(WORKERS)]

    def freeze_a_worker(self):
        self._freeze(self.rng.choice(self.workers).process)

    def freeze_a_broker(self):
        self._freeze(self.rng.choice(self.brokers.each).process)
        self.brokers.wait_until_in_sync()

    def restart_a_broker(self):
        self.brokers.restart(self.rng.choice(self.brokers.each))

    def kill_a_broker(self):
        self.brokers.restart(self.rng.choice(self.brokers.each), signal.SIGKILL)

    def kill_a_coordinator(self):
        role = self.rng.choice(["intake", "mining"])
        self.brokers.restart(self.brokers.coordinator(self.site, role), signal.SIGKILL)

    def move_leaders_back(self):
        self.brokers.move_leaders_back()

    def _replace(self, number, end):
        # A worker that has yet to set up its signals cannot stop cleanly.
        worker = self.workers[number]
        worker.wait_for(lambda: worker.get("/healthz")[0], "the worker to start")
        end(worker)
        self.workers[number] = self.site.launch(*FLAGS)

    def _freeze(self, process):
        """It wakes once the work has gone on without it."""
        process.send_signal(signal.SIGSTOP)
        self.canaries.wait(more=INPUT_PARTITIONS + 1)
        process.send_signal(signal.SIGCONT)


WEIGHTS = {
    Faults.stop_a_worker: 5,
    Faults.kill_a_worker: 3,
    Faults.freeze_a_worker: 2,
    Faults.move_leaders_back: 4,
    Faults.restart_a_broker: 2,
    Faults.kill_a_broker: 1,
    Faults.kill_a_coordinator: 1,
    Faults.freeze_a_broker: 1,
}


class Footprint(NamedTuple):
    memory_mb: int
    threads: int
    descriptors: int

    def __str__(self):
        return f"{self.memory_mb} MB, {self.threads} threads, {self.descriptors} descriptors"


def footprint_of(worker):
    pid = worker.process.pid
    return Footprint(int(worker.memory_bytes() / 1e6), threads_of(pid), descriptors_of(pid))


def footprint_at_rest(workers, canaries):
    """Of the first worker, once it has its even share of the partitions."""

    def shared_out():
        shares = {worker.metric("partitions", phase="mining") for worker in workers}
        return shares == {PARTITIONS // WORKERS}

    workers[0].wait_for(shared_out, "the partitions to be shared out", every_s=0.5)
    canaries.wait()
    return footprint_of(workers[0])


def strike(faults, count):
    """Gives the longest stall after each kind of fault, where it overlapped no other."""
    rng, canaries = faults.rng, faults.canaries
    stalls_s, recovered = defaultdict(float), True
    for number, fault in enumerate(rng.choices(list(WEIGHTS), WEIGHTS.values(), k=count), 1):
        name, started_s, alone = fault.__name__.replace("_", " "), time.monotonic(), recovered
        print(f"{number:3} {name:20} {footprint_of(faults.workers[0])}", flush=True)
        fault(faults)
        if recovered := rng.random() > OVERLAPPING:
            canaries.wait(more=2)
        if alone and recovered:
            stalls_s[name] = max(stalls_s[name], canaries.longest_s(started_s))
        time.sleep(rng.random())
        for worker in faults.workers:
            assert worker.running, worker.log
        if cut_short.is_set():
            break
    return stalls_s


def endure(brokers, site, workers, seed, fault_count, rate):
    """Gives the events that were sent, and one worker's footprint before and after the faults."""
    events = with_live_keys(alarms(seed, events_per_key=500))
    with Traffic(site, rate, events, 0.8) as traffic, Canaries(site, every_s=1.5) as canaries:
        faults = Faults(brokers, site, workers, canaries, random.Random(seed))
        before = footprint_at_rest(workers, canaries)
        stalls_s = strike(faults, fault_count - 1)
        after = footprint_at_rest(workers, canaries)
        restores = workers[0].metric("restore_seconds_count")
        print("and last, kill every worker", flush=True)
        faults.kill_every_worker()
        canaries.wait()
    for name, stall_s in sorted(stalls_s.items()):
        print(f"The longest stall after '{name}' was {stall_s:.0f} s.")
    print(f"The longest of all, with faults that overlapped, was {canaries.longest_s():.0f} s.")
    print(f"One worker went from {before}, through {restores:.0f} restores, to {after}.")
    return traffic.sent + canaries.sent, before, after


def soak(seed, fault_count, rate):
    with Brokers() as brokers, Site(brokers.address, INPUT_PARTITIONS, patient=True) as site:
        workers = [site.launch(*FLAGS) for _ in range(WORKERS)]
        workers[0].ready()
        with RoutedCopy(site) as copy:
            sent, before, after = endure(brokers, site, workers, seed, fault_count, rate)
            assert not site.records(site.names.rejected), "`mine` would take what was rejected"
            assert_agrees(site, mined := mine(sent), timeout_s=600)
        print(f"No difference in {len(mined):,} findings from {len(sent):,} events.")
        records, left_out = copy.assert_published_as_replayed()
    kinds = Counter(record["kind"] for record in records)
    print(f"No difference in {kinds['warning']:,} warnings and {kinds['incident']:,} incidents.")
    if left_out:
        print(f"Partitions {left_out} were trimmed before they were copied, and not replayed.")
    assert after.threads <= before.threads + SPARE_THREADS, "threads have leaked"
    assert after.descriptors <= before.descriptors + SPARE_DESCRIPTORS, "descriptors have leaked"
    assert after.memory_mb <= before.memory_mb + SPARE_MB, "memory has leaked"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--faults", type=int, default=100)
    parser.add_argument("--rate", type=int, default=40)
    args = parser.parse_args()
    # So that the brokers and workers are stopped too.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    signal.signal(signal.SIGUSR1, lambda *_: cut_short.set())
    soak(args.seed, args.faults, args.rate)
