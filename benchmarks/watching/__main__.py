"""Prints the figures of docs/warnings.md and docs/incidents.md."""

import argparse

from benchmarks.quality.__main__ import table
from benchmarks.quality.noise import NOISES
from benchmarks.watching import scores
from benchmarks.watching.ancestry import Grouping, grouping
from benchmarks.watching.replay import data_set
from foreshock.sentences import duration_in_words
from foreshock.topology_csv import topology_of
from foreshock.values import duration
from tests.data import DATA

NOISY_KEYS, STREAMS = 100, 20


def _pair(precision, recall):
    return f"{precision:.2f}, {recall:.3f}"


def warnings():
    from benchmarks.watching.trees import precision_and_recall

    def row(name):
        lead, consequent = scores.DATA_SETS[name]
        runs = [
            scores.accuracy(name, **each) for each in ({}, {"warn_above": 0.4}, {"max_lead": "3d"})
        ]
        trees = precision_and_recall(data_set(name), duration(lead), consequent)
        ours = [_pair(each.precision, each.recall) for each in runs]
        return name, lead, ours[0], duration_in_words(runs[0].notice_ms), *ours[1:], _pair(*trees)

    heading = ["data", "max-lead", "precision, recall", "median notice", "warn-above 0.4"]
    table([*heading, "max-lead 3d", "boosted trees"], map(row, scores.DATA_SETS))


def calibration():
    def row(name):
        bands = scores.bands(scores.accuracy(name).warnings)
        return name, *(
            "{:.2f}, {:.2f}".format(*bands[n]) if n in bands else "" for n in range(5, 10)
        )

    heading = ["claimed, actual", *(f"from 0.{band}" for band in range(5, 10))]
    table(heading, map(row, scores.DATA_SETS))


def noise():
    counts = {name: scores.on_noise(name, NOISY_KEYS) for name in NOISES}
    counts["all"] = tuple(map(sum, zip(*counts.values(), strict=True)))
    rows = [
        (name, f"{n:,}", raised, f"{1000 * raised / n:.2f}") for name, (raised, n) in counts.items()
    ]
    table([f"noise, {NOISY_KEYS} keys", "onsets", "warnings", "for 1,000 onsets"], rows)


def ancestry():
    def row(name, spreads):
        results = [grouping(seed, spreads) for seed in range(STREAMS)]
        total = Grouping(*map(sum, zip(*results, strict=True)))
        shares = total.right / total.grouped, total.right / total.true
        return name, *(f"{share:.3f}" for share in (*shares, total.right_roots / total.roots))

    rows = row("on one key", False), row("across neighbours", True)
    table([f"faults, {STREAMS} streams", "precision", "recall", "right roots"], rows)


def pages():
    rows = []
    for name in ("telecom/wireless", "telecom/microwave"):
        events, links = data_set(name), DATA / name / "topology.csv"
        for topology in [None, topology_of(str(links))] if links.exists() else [None]:
            saved = (
                scores.pages_saved(each, topology) for each in (events, scores.shifted(events))
            )
            label = name + ", with its topology" * bool(topology)
            rows.append((label, *(f"{share:.1%}" for share in saved)))
    table(["later half of", "pages saved", "with each type shifted"], rows)


PARTS = {part.__name__: part for part in (warnings, calibration, noise, ancestry, pages)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.watching", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}")
    parts = parser.parse_args().parts
    if unknown := set(parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    for name in parts or PARTS:
        PARTS[name]()
