"""Prints the figures of docs/significance.md: `python -m benchmarks.quality [PART...]`."""

import argparse
from statistics import mean

from benchmarks.quality import planted, scores
from benchmarks.quality.noise import NOISES
from tests.data import DATA

GROWTH = 0.01
FLEETS = 10


def table(heading, rows):
    print("| " + " | ".join(heading) + " |\n" + "|---" * len(heading) + "|")
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
    print()


def noise(keys):
    heading = [f"noise, {keys} keys", "a rule at the end", "ever a rule", "ever a group"]
    table(heading, ([name, *scores.false_alarms(name, keys, GROWTH)] for name in NOISES))


def cascades(keys):
    heading = [
        f"cascade, {keys} keys",
        "found",
        "lead times right",
        "confidences right",
        "too many rules",
        "noise named",
    ]
    cases = [(name, cascade, NOISES) for name, cascade in planted.CASCADES.items()]
    cases += [("rare, alone", planted.rare, None), ("rare, amid noise", planted.rare, NOISES)]
    table(heading, ([name, *scores.recall(each, keys, noises)] for name, each, noises in cases))


def fleets(_):
    def row(name):
        results = [scores.fleet(name, seed) for seed in range(FLEETS)]
        found = sum(true <= rules for rules, true in results)
        return name, found, sum(len(rules - true) for rules, true in results)

    table([f"noise, {FLEETS} fleets", "cascade found", "other rules"], map(row, NOISES))


def data(_):
    if not DATA.is_dir():
        raise SystemExit(f"There are no data sets in {DATA}. Set DATA_DIR.")
    results = {name: scores.accuracy(name) for name in scores.DATA_SETS}
    rows = [
        [name, *each, f"{each.precision:.2f}", f"{each.f1:.3f}"] for name, each in results.items()
    ]
    table(["data set", "right", "reported", "true", "precision", "F1"], rows)
    print(f"Mean F1 of the simulated sets: {mean(results[s].f1 for s in scores.SIMULATED):.3f}")


PARTS = {part.__name__: part for part in (noise, cascades, fleets, data)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.quality", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}")
    parser.add_argument("--keys", type=int, default=200, help="how many keys of each kind")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    for name in arguments.parts or PARTS:
        PARTS[name](arguments.keys)
