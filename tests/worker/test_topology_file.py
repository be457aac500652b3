import pytest

from foreshock import Miner, SettingError
from foreshock_worker.errors import UsageError
from foreshock_worker.topology_file import misfit_notes, read_topology


def topology_of(tmp_path, data):
    (tmp_path / "links.csv").write_bytes(data)
    return read_topology(str(tmp_path / "links.csv"))


@pytest.mark.parametrize(
    "data",
    [
        b"a,b\ncore,leaf1\nleaf2,core\n",
        b"\xef\xbb\xbffrom;to;speed\r\ncore;leaf1;1,5\r\n\r\n core ;leaf2;2\r\n;;\r\n",
        b'Links in March\n\na\tb\n"core"\tleaf1\ncore\tleaf2\ncore\tcore\nleaf1\tcore',
    ],
)
def test_links_run_both_ways_however_the_file_was_saved(tmp_path, data):
    topology = topology_of(tmp_path, data)
    assert topology.neighbours("core") == ("leaf1", "leaf2")
    assert topology.neighbours("leaf2") == ("core",)
    assert topology.neighbours("a") == ()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "expected a header"),
        (b"a,b\ncore,leaf1\ncore,", "line 3 names one key"),
        (b'a,b\n"core,leaf1\n', "unexpected end of data"),
        (b"a,b\nk\xf6ln,bonn\n", "not UTF-8"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(tmp_path, data, cause):
    with pytest.raises(UsageError, match=cause):
        topology_of(tmp_path, data)


def test_a_key_is_spelt_as_events_have_it(tmp_path):
    assert topology_of(tmp_path, b'a,b\ncore,"leaf\n 1"\n').neighbours("core") == ("leaf 1",)


def test_unknown_keys_and_links_across_pools_are_named(tmp_path):
    topology = topology_of(tmp_path, b"a,b\ncore,leaf1\ncore,far\ncore,silent\n")
    keys = [("core", "ams"), ("leaf1", "ams"), ("far", "fra"), ("new", "ams")]
    assert misfit_notes(topology, keys) == [
        "The topology gives no neighbours to 1 key: new",
        "Left out 1 link between two pools: core - far",
    ]
    assert misfit_notes(read_topology("pool"), keys) == []


def test_a_topology_needs_a_pool():
    with pytest.raises(SettingError, match="add --pool all"):
        Miner(topology="pool")
