"""`foreshock mine`, as a whole process, against other miners of serial episodes."""

import sys
import tempfile
from functools import partial
from itertools import groupby
from pathlib import Path

import orjson

from benchmarks.speed import streams
from benchmarks.speed.measure import FORESHOCK, PROGRAMS, Row, medians, peers, wall_of
from tests.data import DATA

SPAN_S = 50
LONG_SEQUENCE = 2_000_000


def inputs():
    """Names, streams and supports. No peer limits an episode's length, so the support must."""
    if DATA.is_dir():
        yield "EMDO file", streams.emdo(), 1000
        both = streams.end_to_end(*map(streams.telecom, ["wireless", "microwave", "wireless"]))
        yield "telecom files end to end", both, 300
    yield "sparse, 20 types", streams.even(200_000, 20, per_span=3), 1000
    yield "dense, 20 types", streams.even(200_000, 20, per_span=12), 5000
    yield "sparse, 1,000 types", streams.even(200_000, 1000, per_span=3), 1000
    yield "dense, 1,000 types", streams.even(200_000, 1000, per_span=12), 2000


def against_peers(runs):
    """AFEM gets long sequences, as on the others both sides time little but their start-up."""
    cases = [(spmf, *each) for each in inputs()]
    for name, per_span, support in (("sparse", 3, 10_000), ("dense", 12, 50_000)):
        stream = streams.even(LONG_SEQUENCE, 20, per_span)
        cases.append((afem, f"{name}, {LONG_SEQUENCE:,} events", stream, support))
    for peer, name, stream, support in cases:
        with tempfile.TemporaryDirectory() as folder:
            source = Path(folder, "input.txt")
            write_spmf(stream, source)
            yield compare(peer, source, f"{name}, support {support:,}", support, runs)


def spmf(source, output, support):
    [jar] = peers().rglob("spmf.jar")
    return ["java", "-jar", jar, "run", "MINEPI", source, output, support, SPAN_S + 1, "false"]


def afem(source, output, support):
    return [peers() / "bin" / "python", PROGRAMS / "afem.py", source, output, support, SPAN_S + 1]


def compare(peer, source, what, support, runs):
    ours, theirs = source.with_name("ours.jsonl"), source.with_name("theirs.txt")
    mine = [FORESHOCK, "mine", source, "--episodes", "serial", "--rules", "none", "--output", ours]
    mine += ["--span", SPAN_S, "--min-support", support, "--max-length", "none"]
    mine += ["--max-episodes", "none"]
    commands = mine, peer(source, theirs, support)
    ours_s, theirs_s = medians(runs, *(partial(wall_of, each) for each in commands))

    found = {tuple(each["events"]): each["support"] for each in map(orjson.loads, lines(ours))}
    if peer is spmf:
        printed = dict(map(spmf_episode, lines(theirs)))
        assert printed and printed.items() <= found.items(), "SPMF has a support that is not ours"
    detail = f"{what}: {ours_s:.2f} s against {theirs_s:.2f} s; "
    detail += f"{len(found):,} episodes against {len(lines(theirs)):,}"
    floor = 30 if peer is spmf else 4
    return Row(f"`mine` against {peer.__name__.upper()}", detail, theirs_s / ours_s, floor)


def start_up(runs):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "ten.csv")
        rows = (f"sw1,{'ab'[i % 2]},{i // 2 * 3600 + i % 2}\n" for i in range(9))
        path.write_text("key,type,time\n" + "".join(rows))
        commands = [FORESHOCK, "mine", path], [sys.executable, "-c", "pass"]
        ours_s, bare_s = medians(3 * runs, *(partial(wall_of, each) for each in commands))
    detail = f"{ours_s:.3f} s against {bare_s:.3f} s"
    yield Row(
        "`mine` on ten lines, over `python -c pass`", detail, ours_s - bare_s, None, 0.15, " s"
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
