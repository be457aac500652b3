import pytest

from foreshock.forest import Forest
from foreshock.settings import Settings
from foreshock.topology import Topology
from foreshock_worker.agents.mining.misfits import MisfitReport
from foreshock_worker.agents.topology import TopologyReloader
from foreshock_worker.errors import UsageError


@pytest.fixture
def file(tmp_path):
    (tmp_path / "links.csv").write_text("from,to\na,b\n")
    return tmp_path / "links.csv"


def look(reloader, times=2):
    for _ in range(times):
        reloader.reload_if_changed()
    [(_, _, stale)] = reloader.readings()
    return reloader.current.neighbours("a"), stale


def test_a_changed_file_is_taken_up_once_it_has_stopped_changing(file):
    reloader = TopologyReloader(str(file))
    file.write_text("from,to\na,half")
    assert look(reloader, 1) == (("b",), False)
    file.write_text("from,to\na,half and half\n")
    assert look(reloader) == (("half and half",), False)


def test_a_bad_or_missing_file_leaves_the_last_good_topology(file, caplog):
    reloader = TopologyReloader(str(file))
    file.write_text("from,to\na\n")
    assert look(reloader, 5) == (("b",), True)
    assert caplog.text.count("line 2") == 1
    file.unlink()
    assert look(reloader) == (("b",), True)
    file.write_text("from,to\na,c\n")
    assert look(reloader) == (("c",), False)


def test_the_same_links_written_again_start_no_reviews(file):
    reloader = TopologyReloader(str(file))
    before = reloader.current
    file.write_text("left;right\nb;a\n")
    look(reloader)
    assert reloader.current is before


def test_a_bad_file_at_the_start_is_refused(tmp_path):
    with pytest.raises(UsageError, match="cannot read"):
        TopologyReloader(str(tmp_path / "absent.csv"))


def test_misfits_are_told_once_across_partitions(caplog):
    forests = [Forest(Settings(pool="site")) for _ in range(2)]
    forests[0].add(["a", "stranger"], ["t", "t"], [1, 1], ["east", "east"])
    forests[1].add(["b"], ["t"], [1], ["west"])
    report, topology = MisfitReport(), Topology([("a", "b")])
    for now_s in (0, 1000):
        report.check(topology, forests, now_s)
    assert caplog.text.count("stranger") == caplog.text.count("a - b") == 1
    assert [value for *_, value in report.readings()] == [1, 1]
