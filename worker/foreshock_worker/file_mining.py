"""Mines the files that a command was given, as `mine` and `inhibit` do."""

import gc
import os
from collections import Counter

from foreshock.forest import Forest
from foreshock.records import Finding, as_dicts
from foreshock.settings import Settings
from foreshock_worker.advice.clear_rows import clear_rows
from foreshock_worker.advice.free_text import free_text
from foreshock_worker.config import Config
from foreshock_worker.errors import UsageError, counted
from foreshock_worker.files.reading import read_aloud
from foreshock_worker.files.unmatched import unmatched
from foreshock_worker.formats.events import Events
from foreshock_worker.progress import Progress, say

REFUSALS = {
    "too_old": "older than their key's horizon",
    "too_many_types": "of types past the most that a key can have; is --type-field right?",
}


def refuse_to_overwrite(inputs: list[str], output: str | None) -> None:
    if (
        output
        and os.path.isfile(output)
        and os.path.realpath(output) in map(os.path.realpath, inputs)
    ):
        raise UsageError(f"--output: {output} is one of the input files")


def load(config: Config, report_episodes: bool = True) -> tuple[Events, Forest]:
    """The events of the files, and a forest that holds them. What it refuses is told."""
    settings = config.get(Settings)
    # Nearly all that is built here lives to the end, so the collector would only walk it in vain.
    gc.set_threshold(1_000_000)
    events, account = read_aloud(config.args.files, config)
    misses = unmatched("--consequent", settings.consequent, events.types)
    for line in [*misses, *free_text(events.types), *clear_rows(account.samples)]:
        say(line)
    forest = Forest(settings, report_episodes)
    refusals = forest.add(events.keys, events.types, events.times_ms, events.pools)
    for reason, count in Counter(reason for _, reason in refusals).items():
        say(f"Left out {counted(count, 'event')}: {REFUSALS.get(reason, reason)}")
    return events, forest


def findings_of(forest: Forest) -> list[Finding]:
    with Progress("Mining", "steps") as shown:
        return as_dicts(forest.findings(shown.reach))
