import os

import pytest

from foreshock_worker import memory

MIB = 2**20
MACHINE = os.sysconf("SC_PHYS_PAGES") * memory.PAGE_BYTES


@pytest.mark.parametrize(
    ("written", "nbytes"),
    [("500MB", 500 * 10**6), ("1.5 GiB", 1536 * MIB), ("2Gi", 2048 * MIB), (10**7, 10**7)],
)
def test_a_size_is_read_as_people_write_it(written, nbytes):
    assert memory.size(written) == nbytes


@pytest.mark.parametrize("written", ["", "much", "-1GB", "0", "512", "2iB", "9" * 400])
def test_what_is_no_usable_size_is_refused(written):
    with pytest.raises(ValueError, match="such as 500MB"):
        memory.size(written)


@pytest.mark.parametrize(
    ("groups", "files", "limit"),
    [
        ("0::/", {"memory.max": 400 * MIB}, 340 * MIB),
        ("0::/pod/app", {"pod/memory.max": 400 * MIB, "pod/app/memory.max": "max"}, 340 * MIB),
        ("4:memory:/docker/1f\n0::/", {"memory/memory.limit_in_bytes": 400 * MIB}, 340 * MIB),
        ("4:memory:/", {"memory/memory.limit_in_bytes": 2**63 - 4096}, MACHINE // 2),
        ("0::/", {}, MACHINE // 2),
    ],
)
def test_the_default_is_most_of_a_containers_limit_or_half_the_machine(
    tmp_path, groups, files, limit
):
    files = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in (files | {"proc/self/cgroup": groups}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    assert memory.default_limit_bytes(tmp_path) == limit


def test_usage_follows_what_is_held():
    before = memory.resident_bytes()
    held = b"x" * (64 * MIB)
    assert memory.resident_bytes() - before > len(held) / 2
