"""`foreshock mine`, as a whole process, against other miners of serial episodes."""

import sys
import tempfile
from itertools import groupby
from pathlib import Path

import orjson

from tests.benchmarks import streams
from tests.benchmarks.measure import FORESHOCK, PROGRAMS, Row, medians, peers, wall_of
from tests.data import DATA

SPAN_S = 50


def inputs():
    """Names, streams and supports. No peer limits an episode's length, so the support must."""
    if DATA.is_dir():
        yield "EMDO file", streams.emdo(), 1000
        both = streams.end_to_end(*map(streams.telecom, ["wireless", "microwave", "wireless"]))
        yield "telecom files end to end", both, 300
    yield "sparse, 20 types", streams.even(200_000, 20, per_span=3), 300
    yield "dense, 20 types", streams.even(200_000, 20, per_span=12), 5000
    yield "sparse, 1,000 types", streams.even(200_000, 1000, per_span=3), 100
    yield "dense, 1,000 types", streams.even(200_000, 1000, per_span=12), 1000


def against_peers(runs):
    for name, stream, support in inputs():
        with tempfile.TemporaryDirectory() as folder:
            yield from compare(Path(folder), name, stream, support, runs)


def compare(folder, name, stream, support, runs):
    source, ours, spmf, afem = (folder / each for each in ("in.txt", "our.jsonl", "spmf", "afem"))
    write_spmf(stream, source)
    mine = [FORESHOCK, "mine", source, "--episodes", "serial", "--rules", "none", "--output", ours]
    mine += ["--span", SPAN_S, "--min-support", support, "--max-length", "none"]
    mine += ["--max-episodes", "none", "--format", "jsonl"]
    [jar] = peers().rglob("spmf.jar")
    minepi = ["java", "-jar", jar, "run", "MINEPI", source, spmf, support, SPAN_S + 1, "false"]
    other = [peers() / "bin" / "python", PROGRAMS / "afem.py", source, afem, support, SPAN_S + 1]
    ours_s, spmf_s, afem_s = medians(runs, *(lambda c=c: wall_of(c) for c in (mine, minepi, other)))

    found = {tuple(each["events"]): each["support"] for each in map(orjson.loads, lines(ours))}
    theirs = dict(map(spmf_episode, lines(spmf)))
    assert theirs and theirs.items() <= found.items(), "SPMF has a support that is not ours"
    what = f"{name}, {stream.size:,} events, support {support:,}"
    for peer, seconds, path, floor in (("SPMF", spmf_s, spmf, 20), ("AFEM", afem_s, afem, 5)):
        counts = f"{len(found):,} episodes against {len(lines(path)):,}"
        detail = f"{what}: {ours_s:.2f} s against {seconds:.2f} s; {counts}"
        yield Row(f"`mine` against {peer}", detail, seconds / ours_s, floor)


def start_up(runs):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "ten.csv")
        rows = (f"sw1,{'ab'[i % 2]},{i // 2 * 3600 + i % 2}\n" for i in range(9))
        path.write_text("key,type,time\n" + "".join(rows))
        commands = [FORESHOCK, "mine", path], [sys.executable, "-c", "pass"]
        ours_s, bare_s = medians(3 * runs, *(lambda c=c: wall_of(c) for c in commands))
    detail = f"{ours_s:.3f} s against {bare_s:.3f} s"
    yield Row(
        "`mine` on ten lines, over `python -c pass`", detail, ours_s - bare_s, None, 0.3, " s"
    )


def write_spmf(stream, path):
    events = sorted(set(zip(stream.times_ms, map(int, stream.types), strict=True)))
    with open(path, "w") as file:
        for time_ms, each in groupby(events, lambda event: event[0]):
            print(*(kind for _, kind in each), end=f"|{time_ms // 1000}\n", file=file)


def spmf_episode(line):
    types, _, support = line.partition("#SUP")
    return tuple(each for each in types.split() if each != "-1"), int(support.strip(" :"))


def lines(path):
    return path.read_text().splitlines()
