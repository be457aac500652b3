"""Puts events through a watch, as `backtest` does, and reads the public data sets."""

import csv

from foreshock.records import Incident, Warning
from foreshock.settings import Settings, Watching
from foreshock.timestamps import to_millis
from foreshock.values import declared, read_settings
from foreshock.watch import Watch
from tests.data import DATA

ORIGIN_MS = 1_767_225_600_000
TELECOM = ("device_id", "alarm_id", "start_timestamp")


def watch_with(topology=None, **settings):
    watching = {name: settings.pop(name) for name in declared(Watching) if name in settings}
    watch = Watch(read_settings(Settings, settings), read_settings(Watching, watching))
    watch.set_topology(topology)
    return watch


def replayed(events, topology=None, **settings):
    """From (key, type, milliseconds): the closed warnings, all incidents, and the score."""
    watch = watch_with(topology, **settings)
    watch.on_events(*zip(*events, strict=True))
    watch.advance(max(event[2] for event in events))
    records = {record.id: record for record in watch.take() + watch.open_records()}.values()
    warnings = [each for each in records if isinstance(each, Warning) and each.state != "open"]
    return warnings, [each for each in records if isinstance(each, Incident)], watch.take_score()


def data_set(name):
    """Its events, each once, in order of time."""
    with (DATA / name / "alarms.csv").open(newline="") as file:
        rows = csv.DictReader(file)
        key, kind, time = ("key", "type", "time") if "key" in rows.fieldnames else TELECOM
        events = {(row[key], row[kind], _millis(row[time])) for row in rows}
    return sorted(events, key=lambda event: (event[2], event))


def _millis(cell):
    return to_millis(int(cell) if cell.isdigit() else cell)
