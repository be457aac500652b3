"""A subject as plain lists, for snapshots: its history and what it announced, never a tree.

A record is `[VERSION, key, pool, names, depths, episodes, rules, owed, past]`. A pool's has no key
and no past. A pooled key's has no names, as it uses its pool's. `owed` says that changes were
still to be announced. The columns in `past` are little-endian, as every supported machine is.
"""

from array import array
from typing import Any

from foreshock.announcing.recorder import evidence_of
from foreshock.history import History
from foreshock.records import AnyFinding, Rule
from foreshock.rules.evidence import Evidence
from foreshock.settings import PARALLEL, SERIAL
from foreshock.sharing import shared
from foreshock.signature import Names
from foreshock.subjects.alphabet import MAX_TYPES
from foreshock.subjects.key import Key
from foreshock.subjects.registry import Registry
from foreshock.subjects.subject import Subject
from foreshock.timestamps import is_time, to_millis
from foreshock.trees.keyed import BEGINNING
from foreshock.values import LARGEST_COUNT

VERSION = 1

Record = list[Any]


def dump(registry: Registry, subject: Subject) -> Record:
    past = None
    if isinstance(subject, Key):
        past = [*subject.history.columns(), subject.cut, subject.newest, *subject.range()]
        past.append(subject.arrived_ms)
    return [
        VERSION,
        subject.key,
        subject.pool,
        None if past and registry.pooled else list(subject.alphabet.names),
        subject.shortened(),
        {order: list(live.items()) for order, live in subject.episodes.items()},
        [(name, tuple(evidence), at) for name, (evidence, at) in subject.rules.items()],
        subject.uncounted or subject.unreviewed,
        past,
    ]


def load(registry: Registry, record: Record, recheck: bool) -> None:
    """Raises ValueError if the record is not one that `dump` wrote."""
    try:
        version, key, pool, names, depths, episodes, rules, owed, past = record
        if version != VERSION:
            raise ValueError(f"it has version {version!r}, and this release reads {VERSION}")
        subject = _subject(registry, key, pool)
        if names is not None:
            _load_names(subject, names)
        if depths and not recheck:
            subject.depths = {
                _order(order): max(2, _count(depth)) for order, depth in depths.items()
            }
        for order, live in episodes.items():
            subject.episodes[_order(order)] = {
                shared(_names(name)): (_count(told), _time(at)) for name, (told, at) in live
            }
        for (order, antecedent, consequent), figures, at in rules:
            name = _order(order), _names(antecedent), _names(consequent)
            subject.rules[name] = _evidence(*figures), _time(at)
        if isinstance(subject, Key):
            _load_past(registry, subject, past, recheck)
    except (ValueError, TypeError, KeyError, AttributeError, OverflowError) as error:
        raise ValueError(f"cannot load a stored key: {error}") from error
    if owed or recheck:
        registry.enqueue(subject)


def recall(registry: Registry, finding: AnyFinding) -> None:
    """Note a finding that was published after the snapshot was taken."""
    subject = _subject(registry, finding.key, finding.pool)
    at = to_millis(finding.announced_at) if finding.announced_at else None
    live: Any
    told: Evidence | int
    if isinstance(finding, Rule):
        live, told = subject.rules, evidence_of(finding)
        name: Any = finding.order, tuple(finding.antecedent), tuple(finding.consequent)
    else:
        live, told = subject.episodes.setdefault(finding.order, {}), finding.support
        name = tuple(finding.events)
    if finding.change == "retired":
        live.pop(name, None)
    else:
        live[name] = told, at
    if isinstance(subject, Key) and not subject.size():
        subject.since, subject.until = to_millis(finding.since), to_millis(finding.until)
    for tree in subject.trees:
        tree.retell()
    registry.enqueue(subject)


def _subject(registry: Registry, key: Any, pool: Any) -> Subject:
    if not (isinstance(key, str | None) and isinstance(pool, str | None)):
        raise ValueError("its key or pool is not text")
    fits = registry.by_field == (pool is not None) if key is not None else registry.pooled
    if not fits:
        raise ValueError("it was made with another pool setting")
    return registry.subject(key, pool)


def _load_names(subject: Subject, names: list[str]) -> None:
    alphabet = subject.alphabet
    if alphabet.names or len(names) > MAX_TYPES or not set(map(type, names)) <= {str}:
        raise ValueError("its types are not a first list of names")
    alphabet.restore(names)


def _load_past(registry: Registry, key: Key, past: list[Any], recheck: bool) -> None:
    times, types, cut, newest, key.since, key.until, key.arrived_ms = past
    if key.trees or not (is_time(key.since) and is_time(key.until)):
        raise ValueError("its history comes twice or has no range")
    if not BEGINNING <= min(cut, newest) <= max(cut, newest) < -BEGINNING:
        raise ValueError("its cut is not a time")
    # A copy, as adding events may give forgotten types' numbers to others.
    names = list(key.alphabet.names) if recheck else key.alphabet.names
    (History() if recheck else key.history).load(times, types, len(names))
    if not recheck:
        key.cut, key.newest = cut, newest
        return
    # New settings may ignore, floor or forget other events, so these arrive afresh.
    kinds = [names[kind] for kind in memoryview(types).cast("i")]
    moments = memoryview(times).cast("q").tolist()
    registry.add([str(key.key)] * len(kinds), kinds, moments, [key.pool] * len(kinds), 0, 0)


def _evidence(support: Any, total: Any, lift: Any, *rest: Any) -> Evidence:
    *leads, last_seen, keys = rest
    p10, p50, p90 = array("q", leads)
    return Evidence(
        _count(support), _count(total), float(lift), p10, p50, p90, _names(last_seen), _count(keys)
    )


def _order(order: Any) -> str:
    return {SERIAL: SERIAL, PARALLEL: PARALLEL}[order]


def _names(names: Any) -> Names:
    if not "".join(names):
        raise ValueError("a finding has no types")
    return tuple(names)


def _count(number: Any) -> int:
    if type(number) is not int or not 0 < number <= LARGEST_COUNT:
        raise ValueError("a count is out of range")
    return number


def _time(time_ms: Any) -> int | None:
    if time_ms is not None and not (type(time_ms) is int and is_time(time_ms)):
        raise ValueError("a time is out of range")
    return time_ms
