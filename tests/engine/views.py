"""Findings in forms that are easy to compare."""

import msgpack

from foreshock import Miner
from foreshock.forest import Forest
from foreshock.records import as_dicts

# Times in the tests are milliseconds from here: large enough not to be taken for seconds.
ORIGIN = 1_772_323_200_000


def name(finding):
    sides = [finding.get(side) for side in ("events", "antecedent", "consequent")]
    return finding["key"], finding["order"], *(tuple(side) for side in sides if side)


def supports(findings, kind="episode"):
    """Support by types, written as `ab` or `a>b`, for findings of one key and order."""
    return {
        ">".join("".join(side) for side in name(finding)[2:]): finding["support"]
        for finding in findings
        if finding["kind"] == kind
    }


def mined(sets, **settings):
    """A miner given sets such as `"ab cd"` at seconds 1, 2 and so on."""
    miner = Miner(**settings)
    miner.add_many(("k", kind, i) for i, each in enumerate(sets.split(), 1) for kind in each)
    return miner


class Reader:
    """Follows changes as a reader of the topic would, and checks that they make sense."""

    def __init__(self):
        self.live = {}
        self.seen = []

    def read(self, changes):
        changes = as_dicts(changes)
        for change in changes:
            assert (change["id"] in self.live) == (change["change"] != "new"), change
            if change["change"] == "retired":
                assert change["reason"]
                del self.live[change["id"]]
            else:
                self.live[change["id"]] = change
        self.seen += changes
        return changes

    def agrees_with(self, findings):
        findings = as_dicts(findings)
        assert {name(each) for each in self.live.values()} == {name(each) for each in findings}
        assert self.live.keys() == {each["id"] for each in findings}
        for finding in findings:
            told = self.live[finding["id"]]["support"]
            assert told / 2 < finding["support"] < told * 2


def forest_with(**settings):
    return Forest(Miner(**settings).settings)


def add(forest, events, **options):
    """Events as rows of a key, a type and milliseconds."""
    return forest.add(*zip(*events, strict=True), **options)


def reloaded(forest):
    """The same forest after a snapshot."""
    again = Forest(forest.settings)
    for value in forest.dump():
        again.load(msgpack.unpackb(msgpack.packb(value)))
    return again
