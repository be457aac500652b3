"""Random faults under traffic on Apache Kafka, and then a comparison with `mine`.

    python -m tests.kafka.soak [--seed N] [--faults N] [--events N]

The seed fixes the events and the faults, though not their timing.
"""

import argparse
import random
import signal
import time
from itertools import islice

from tests.kafka.agreement import assert_agrees, mine
from tests.kafka.broker import Broker
from tests.kafka.site import Site
from tests.kafka.traffic import Traffic, alarms
from tests.kafka.waiting import wait_for

WORKERS = 3
FLAGS = ["--partitions", 6, "--snapshot-every", "4s"]
# Longer than the session, so that the group drops a frozen worker.
FREEZE_S = 5


class Faults:
    def __init__(self, broker, site, rng):
        self.broker, self.site, self.rng = broker, site, rng
        self.workers = [site.launch(*FLAGS) for _ in range(WORKERS)]

    def kill_a_worker(self):
        self._replace(lambda worker: worker.kill())

    def stop_a_worker(self):
        self._replace(lambda worker: worker.stop())

    def kill_every_worker(self):
        for worker in self.workers:
            worker.kill()
        self.workers = [self.site.launch(*FLAGS) for _ in range(WORKERS)]

    def freeze_a_worker(self):
        self._freeze(self.rng.choice(self.workers).process)

    def freeze_the_broker(self):
        self._freeze(self.broker.process)

    def kill_the_broker(self):
        with self.broker.down(signal.SIGKILL):
            time.sleep(self.rng.random())

    def _replace(self, end):
        number = self.rng.randrange(WORKERS)
        # A worker that has yet to set up its signals cannot stop cleanly.
        worker = self.workers[number]
        worker.wait_for(lambda: worker.get("/healthz")[0], "the worker to start")
        end(worker)
        self.workers[number] = self.site.launch(*FLAGS)

    def _freeze(self, process):
        process.send_signal(signal.SIGSTOP)
        time.sleep(FREEZE_S)
        process.send_signal(signal.SIGCONT)


KINDS = {
    Faults.kill_a_worker: 5,
    Faults.stop_a_worker: 3,
    Faults.freeze_a_worker: 4,
    Faults.kill_every_worker: 1,
    Faults.freeze_the_broker: 1,
    Faults.kill_the_broker: 1,
}


def soak(seed, fault_count, event_count):
    rng, events, sent = random.Random(seed), alarms(seed, events_per_key=500), []
    with Broker() as broker, Site(broker.address, input_partitions=5) as site:
        faults = Faults(broker, site, rng)
        for number, fault in enumerate(rng.choices(list(KINDS), KINDS.values(), k=fault_count), 1):
            share = event_count * number // fault_count - len(sent)
            with Traffic(site, max(20, share // 10), islice(events, share)) as traffic:
                time.sleep(rng.uniform(1, 7))
                print(f"{number:3} {fault.__name__.replace('_', ' ')}", flush=True)
                fault(faults)
                wait_for(lambda: not traffic.running, "the traffic to be sent", 300)
            sent += traffic.sent
            for worker in faults.workers:
                assert worker.running, worker.log
        assert not site.records(site.names.rejected), "`mine` would take what the workers rejected"
        mined = mine(sent)
        assert_agrees(site, mined, timeout_s=600)
    print(f"No difference in {len(mined):,} findings: {len(sent):,} events, {fault_count} faults.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--faults", type=int, default=20)
    parser.add_argument("--events", type=int, default=1_000_000)
    args = parser.parse_args()
    soak(args.seed, args.faults, args.events)
