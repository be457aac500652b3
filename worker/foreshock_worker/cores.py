"""Lists a forest's findings on several cores, with the same result as on one.

Keys do not depend on each other, so forked processes, which start with the whole forest, each take
a slice of them at a time.
"""

import gc
import os
import signal
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from threading import Thread
from typing import NamedTuple

from foreshock.forest import Forest
from foreshock.history.notices import Notice
from foreshock.history.subject import Subject
from foreshock.records import Finding, as_dicts
from foreshock_worker.errors import Failure

# Starting a process pays only if it gets at least this many events.
EVENTS_PER_PROCESS = 20_000
MOST_PROCESSES = 8
# Small enough for the processes to end together, and large enough to be worth a message.
EVENTS_PER_SLICE = 10_000


class Results(NamedTuple):
    """Rules and groups come before episodes."""

    findings: list[Finding]
    notices: list[Notice]


class SliceResult(NamedTuple):
    """What came of one slice, and how many of the forest's spare episodes that took."""

    results: Results
    spare_used: int


# In a forked process: what it inherited.
_forest: Forest
_slices: list[list[Subject]]


def mine(forest: Forest, progress: Callable[[int, int], None], cores: int | None = None) -> Results:
    """All that a complete forest finds. `progress` is told the steps done, and those in all."""
    subjects = forest.subjects()
    slices = list(_sliced(subjects))
    events = sum(subject.size() for subject in subjects)
    processes = min(cores or _cores(), MOST_PROCESSES, len(slices), events // EVENTS_PER_PROCESS)
    parts, notices = [], forest.notices()
    for part in _parts(forest, slices, processes):
        parts.append(part.results)
        progress(len(parts), len(slices))
    findings = [finding for part in parts for finding in part.findings]
    findings.sort(key=lambda finding: finding["kind"] == "episode")
    return Results(findings, notices + [notice for part in parts for notice in part.notices])


def _parts(forest: Forest, slices: list[list[Subject]], processes: int) -> Iterator[SliceResult]:
    done = 0
    if processes > 1:
        with closing(_forked(forest, slices, processes)) as parts:
            for part in parts:
                # Each process has had all the spare episodes to itself. Once they have run out, the
                # rest must be mined in turn, to be shortened as it would be on one core.
                if part.spare_used > forest.spare_episodes:
                    break
                forest.spare_episodes -= part.spare_used
                done += 1
                yield part
    for subjects in slices[done:]:
        yield _mine_slice(forest, subjects)


def _forked(
    forest: Forest, slices: list[list[Subject]], processes: int
) -> Generator[SliceResult, None, None]:
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
    from multiprocessing import get_context

    # Or a collection in each process would write to every page, and so copy it.
    gc.freeze()
    pool = ProcessPoolExecutor(processes, get_context("fork"), _inherit, (forest, slices))
    try:
        yield from pool.map(_mine_inherited, range(len(slices)))
    except BrokenProcessPool:
        raise Failure("a mining process was killed, perhaps for want of memory") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _inherit(forest: Forest, slices: list[list[Subject]]) -> None:
    global _forest, _slices
    _forest, _slices = forest, slices
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _mine_inherited(number: int) -> SliceResult:
    return _mine_slice(_forest, _slices[number])


def _mine_slice(forest: Forest, subjects: list[Subject]) -> SliceResult:
    spare = forest.spare_episodes
    findings = as_dicts(forest.findings_of(subjects, pack=True))
    return SliceResult(Results(findings, forest.notices()), spare - forest.spare_episodes)


def _sliced(subjects: list[Subject]) -> Iterator[list[Subject]]:
    start = events = 0
    for stop, subject in enumerate(subjects, 1):
        events += subject.size()
        if events >= EVENTS_PER_SLICE or stop == len(subjects):
            yield subjects[start:stop]
            start, events = stop, 0


def _cores() -> int:
    """Only Linux says which cores a process may use, and only there is forking always safe."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else 1
