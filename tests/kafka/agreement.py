"""The promise, as checks: once things settle, a site holds what `mine` finds in the same events."""

import subprocess
import tempfile
from collections import Counter

import orjson

from foreshock.records import as_dicts
from foreshock.settings import Settings, Watching
from foreshock.timestamps import to_millis
from foreshock_worker import cli
from foreshock_worker.agents.settings import Worker
from foreshock_worker.kafka.published import decode, topic_of
from foreshock_worker.state.histories import stored_histories
from foreshock_worker.state.partitioning import prepare
from foreshock_worker.state.restore import Restorer
from foreshock_worker.state.shard import Shard
from foreshock_worker.topology_file import read_topology
from tests.kafka.process import FORESHOCK
from tests.kafka.site import plain


def mine_file(path, *flags):
    command = [*FORESHOCK, "mine", str(path), "--format", "jsonl", *map(str, flags)]
    done = subprocess.run(command, capture_output=True)
    assert done.returncode == 0, done.stderr
    return [orjson.loads(line) for line in done.stdout.splitlines()]


def mine(events, *flags):
    with tempfile.NamedTemporaryFile(suffix=".jsonl") as file:
        file.writelines(plain(*event) + b"\n" for event in events)
        file.flush()
        return mine_file(file.name, *flags)


def ids(findings, kind):
    return {finding["id"] for finding in findings if finding["kind"] == kind}


def stored_forests(site, *flags):
    """What a new worker would restore. No worker may be running."""
    config = cli.configure(["run", *map(str, flags)], {})
    settings = config.get(Settings, worker=True)
    worker = config.get(Worker)
    partitioning = prepare(site.cluster, worker.partitions, settings.pool)
    shards = [
        Shard(settings, config.get(Watching), worker.publish)
        for _ in range(partitioning.partitions)
    ]
    for number, shard in enumerate(shards):
        shard.set_topology(read_topology(settings.topology))
        Restorer(site.cluster, number).restore(shard, partitioning)
    return [shard.forest for shard in shards]


def assert_told_once(changes):
    """Each finding goes new, updated..., retired, and keeps its `announced_at` throughout."""
    announced = {}
    for finding in changes:
        if finding["change"] == "new":
            assert finding["id"] not in announced, f"announced twice: {finding}"
            announced[finding["id"]] = finding["announced_at"]
        else:
            assert announced.get(finding["id"]) == finding["announced_at"], finding
            if finding["change"] == "retired":
                del announced[finding["id"]]


def published(site, output):
    """Every record of warnings or incidents, in order for each id."""
    return [decode(each, output) for each in site.records(topic_of(site.names, output))]


def last_states(site, output):
    return {record["id"]: record for record in published(site, output)}


def assert_no_state_repeated(site):
    """A warning only goes on from open to miss to hit, and an incident only grows and closes."""
    reached = {}
    for record in published(site, "warnings") + published(site, "incidents"):
        step = ["open", "miss", "hit", "closed"].index(record["state"]), record.get("events", 0)
        before = reached.get(record["id"], (-1, 0))
        assert before < step and before[0] < 3, f"told again: {record}"
        reached[record["id"]] = step


def assert_each_in_one_incident(site, events):
    """For (key, type, time_ms) events, once all their incidents have closed."""
    alarms = [alarm for each in last_states(site, "incidents").values() for alarm in each["alarms"]]
    counted = Counter()
    for alarm in alarms:
        counted[alarm["key"], alarm["type"]] += alarm["count"]
    assert counted == Counter((key, type) for key, type, _ in set(events))
    firsts = [(alarm["key"], alarm["type"], to_millis(alarm["time"])) for alarm in alarms]
    assert len(set(firsts)) == len(firsts) and set(firsts) <= set(events)


def assert_agrees(site, mined, *flags, timeout_s=120):
    """Settle, stop the workers, and compare. `flags` are the mining settings that they had."""
    site.settle(timeout_s)
    site.stop()
    assert mined, "there is nothing to compare"
    live = site.live()
    assert_same(ids(live, "episode"), ids(mined, "episode"), live + mined)
    assert_same(ids(live, "rule") & ids(mined, "rule"), ids(mined, "rule"), mined)
    assert_told_once(site.changes())
    assert_no_state_repeated(site)

    # The topic's figures may lag, but those of the stored histories are exact.
    forests = stored_forests(site, *flags)
    stored = {each["id"]: each for forest in forests for each in as_dicts(forest.findings())}
    for finding in mined:
        assert stored.get(finding["id"]) == finding, (stored.get(finding["id"]), finding)
    # These include the rules in the band between being announced and being retired.
    assert_same(stored.keys(), {each["id"] for each in live}, live)


def assert_same(found, wanted, findings):
    odd = set(found) ^ set(wanted)
    shown = [each for each in findings if each["id"] in odd][:5]
    assert not odd, f"{len(odd)} findings differ, such as {shown}"


def stored_events(site):
    """What `foreshock history` would give, as (key, type, time_ms). Workers may be running."""
    settings = cli.configure(["run"], {}).get(Settings, worker=True)
    return {
        (key, *event)
        for key, _, types, times_ms in stored_histories(site.cluster, settings, lambda _: True)
        for event in zip(types, times_ms, strict=True)
    }
