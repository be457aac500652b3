import re

from prometheus_client.parser import text_string_to_metric_families

from foreshock.settings import Settings, Watching
from foreshock_worker.agents.mining.gauges import readings_of
from foreshock_worker.formats.rejection import REASONS
from foreshock_worker.kafka.rejected import REFUSALS
from foreshock_worker.monitoring import catalogue
from foreshock_worker.monitoring.metrics import Metrics
from foreshock_worker.state.shard import Shard
from tests.data import ROOT
from tests.kafka.traffic import cascades


def samples(*partitions):
    metrics = Metrics()
    for number, keys in enumerate(partitions):
        shard = Shard(Settings(), Watching())
        forest = shard.forest
        forest.add(*zip(*(event for key in keys for event in cascades(key)), strict=True))
        forest.count(), forest.review()
        metrics.sources.append(list(readings_of(shard, number)).copy)
    families = text_string_to_metric_families(metrics.page().decode())
    return [sample for family in families for sample in family.samples]


def test_the_docs_list_the_catalogue_and_nothing_else():
    page = (ROOT / "docs/metrics.md").read_text()
    rows = re.findall(r"^\| `(foreshock_\w+)` \| (\w+) \|(.*?)\| (.*) \|$", page, re.MULTILINE)
    documented = [
        (name, kind, tuple(re.findall(r"\w+", by)), help) for name, kind, by, help in rows
    ]
    assert documented == catalogue.CATALOGUE


def test_the_number_of_series_does_not_grow_with_keys_or_rules():
    few = samples([f"a{n}" for n in range(15)], [f"b{n}" for n in range(15)])
    many = samples([f"a{n}" for n in range(150)], [f"b{n}" for n in range(150)])
    assert len(few) == len(many)
    for ranked in (catalogue.LARGEST, catalogue.STRONGEST):
        assert sum(sample.name == ranked.name for sample in many) == catalogue.TOP


def test_a_key_stays_text_in_a_label():
    key = 'a"} 1\nforeshock_fake{x="\\'
    [rule] = [each for each in samples([key]) if each.name == catalogue.STRONGEST.name]
    assert rule.labels == {"key": key, "rule": "cause ⇒ effect"}


def test_every_reason_for_a_rejection_is_documented():
    page = (ROOT / "docs/input.md").read_text() + (ROOT / "docs/worker.md").read_text()
    assert [each for each in (*REASONS, *REFUSALS) if f"| `{each}` |" not in page] == []
