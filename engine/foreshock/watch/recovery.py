"""Brings a watch in step after a restart: with stored histories, new settings and the topics."""

from collections.abc import Iterable

from msgspec.structs import replace

from foreshock.onsets.pool import runs_on
from foreshock.records import Incident, Warning
from foreshock.watch.dispatch import Dispatcher
from foreshock.watch.loading import Loader


def refit(dispatcher: Dispatcher) -> None:
    """Fit every link again, as the settings or the topology have changed."""
    learner, fleet = dispatcher.learner, dispatcher.fleet
    for timeline in fleet.timelines():
        for runs in timeline.runs.values():
            for each, is_repeat in ((runs, False), (runs.repeats, True)):
                if each is not None and each.model is not None:
                    learner.fit_key(timeline, each, is_repeat, timeline.newest)
    for pool in fleet.pools.values():
        for name, sample in pool.samples.items():
            for entries, is_repeat in ((sample, False), (sample.repeats, True)):
                if entries is not None and entries.model is not None and len(entries.times):
                    now = entries.times[len(entries.times) - 1]
                    learner.fit_pool(pool, entries, name, is_repeat, now)


def reconcile(
    dispatcher: Dispatcher,
    replayed: list[Warning | Incident],
    published: Iterable[Warning | Incident],
) -> list[Warning | Incident]:
    """Gives what is still to be published.

    That is nothing, unless the replay ran under other settings, or another release. It may then
    have new records, and it may not know of some that are open, which must not stay so for ever.
    """
    said = {record.id: record for record in published}
    owed = [each for each in replayed if _progress(each) > _progress(said.pop(each.id, None))]
    if unknown := [record for record in said.values() if record.state == "open"]:
        held = {flood.id() for flood in dispatcher.ledger.floods()}
        for record in unknown:
            if isinstance(record, Warning):
                owed += _adopt(dispatcher, record)
            elif record.id not in held:
                owed.append(replace(record, state="closed"))
    return owed


def _progress(record: Warning | Incident | None) -> tuple[int, ...]:
    """Orders the states of one id. More repeats are news only when they double the events."""
    if record is None:
        return ()
    if isinstance(record, Warning):
        return (("open", "miss", "hit").index(record.state),)
    if record.state == "closed":
        return 1, record.events
    return 0, len(record.alarms), record.events.bit_length()


def _adopt(dispatcher: Dispatcher, record: Warning) -> list[Warning]:
    """Take a published warning as open, and score it by what has come since."""
    timeline = dispatcher.fleet.timeline(record.key, record.pool)
    effect = runs_on(timeline, dispatcher.fleet.pool_of(timeline), record.expect)
    rival = dispatcher.book.latest.get(effect)
    if rival is not None and rival.record.id == record.id:
        return []
    Loader(dispatcher).load_warning(record)
    run = effect.after(dispatcher.book.latest[effect].at)
    if run < effect.size:
        dispatcher.book.on_onset(effect, effect.start(run))
    return list(dispatcher.book.take())
