"""Lists a forest's findings on several cores, with the same result as on one.

Keys do not depend on each other, so forked processes, which start with the whole forest, each take
a slice of them at a time.
"""

import gc
import os
import pickle
import signal
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from functools import cached_property
from threading import Thread
from typing import Any, NamedTuple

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
# Findings past so many stay pickled, and each pass over them unpickles a slice's at a time.
MOST_UNPICKLED = 200_000


class SliceResult(NamedTuple):
    """The findings are pickled lists, which take a fraction of the memory of the dicts in them."""

    rules: bytes
    episodes: bytes
    size: int
    notices: list[Notice]
    # How many of the forest's spare episodes they took.
    spare_used: int


class Findings(Sequence[Finding]):
    """Rules and groups, and then episodes."""

    def __init__(self) -> None:
        self._rules: list[list[Finding] | bytes] = []
        self._episodes: list[list[Finding] | bytes] = []
        self._size = 0

    def add(self, part: SliceResult) -> None:
        self._size += part.size
        for held, pickled in ((self._rules, part.rules), (self._episodes, part.episodes)):
            held.append(pickle.loads(pickled) if self._size <= MOST_UNPICKLED else pickled)

    def __len__(self) -> int:
        return self._size

    def __iter__(self) -> Iterator[Finding]:
        for held in self._rules + self._episodes:
            yield from pickle.loads(held) if isinstance(held, bytes) else held

    def __getitem__(self, index: Any) -> Any:
        return self._listed[index]

    @cached_property
    def _listed(self) -> list[Finding]:
        return list(self)


class Results(NamedTuple):
    findings: Findings
    notices: list[Notice]


# In a forked process: what it inherited.
_forest: Forest
_slices: list[list[Subject]]


def mine(forest: Forest, progress: Callable[[int, int], None], cores: int | None = None) -> Results:
    """All that a complete forest finds. `progress` is told the steps done, and those in all."""
    subjects = forest.subjects()
    slices = list(_sliced(subjects))
    events = sum(subject.size() for subject in subjects)
    processes = min(cores or _cores(), MOST_PROCESSES, len(slices), events // EVENTS_PER_PROCESS)
    findings, notices = Findings(), forest.notices()
    for done, part in enumerate(_parts(forest, slices, processes), 1):
        findings.add(part)
        notices += part.notices
        progress(done, len(slices))
    return Results(findings, notices)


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
    rules = pickle.dumps([each for each in findings if each["kind"] != "episode"])
    episodes = pickle.dumps([each for each in findings if each["kind"] == "episode"])
    spare_used = spare - forest.spare_episodes
    return SliceResult(rules, episodes, len(findings), forest.notices(), spare_used)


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
