"""A rule's figures, worked out from the histories when it is announced or listed."""

from collections.abc import Iterable
from functools import cached_property

from foreshock.announcing.recorder import Recorder
from foreshock.announcing.rule_text import place_in_words, sentence
from foreshock.episodes.trees.parallel import ParallelTree
from foreshock.episodes.trees.spans import Spans, by_chance, match, minimal, timelines
from foreshock.episodes.trees.workspace import Workspace
from foreshock.history.key import Key
from foreshock.history.observed import joint_extent
from foreshock.history.pool import keys_of
from foreshock.history.subject import Subject
from foreshock.records import LeadTime, Rule
from foreshock.settings import PARALLEL, SERIAL
from foreshock.signature import NamedRule, Signature, TypeIds
from foreshock.timestamps import rfc3339
from foreshock.vectors import Longs

LAST_SEEN = 3


class Occurrences:
    """Finds and remembers occurrences in a subject that does not change while it lives."""

    def __init__(self, subject: Subject, work: Workspace, resolution_ms: int) -> None:
        self.subject = subject
        self.work = work
        self.resolution_ms = resolution_ms
        self.known: dict[str, dict[TypeIds, Spans]] = {SERIAL: {}, PARALLEL: {}}

    def of(self, order: str, episode: TypeIds) -> Spans:
        if len(episode) == 1:
            return self._timelines.get(episode[0]) or Spans()
        if episode not in self.known[order]:
            if order == SERIAL:
                self.known[order][episode] = self._minimal(episode, 1)
            else:
                self.find_parallel([episode])
        return self.known[order][episode]

    def find_parallel(self, episodes: Iterable[TypeIds]) -> None:
        """Find many episodes in one scan, ahead of `of`."""
        known = self.known[PARALLEL]
        wanted = {each: Spans() for each in episodes if len(each) > 1 and each not in known}
        if wanted:
            for place, key in enumerate(self._keys):
                ParallelTree(self.work, key.counted, None).list_occurrences(wanted, place)
            known.update(wanted)

    def matches(self, rule: Signature) -> Spans:
        """From the end of the antecedent to the end of the rule, each time that the rule held."""
        if rule.order == SERIAL:
            return self._minimal(rule.antecedent + rule.consequent, len(rule.antecedent))
        found = Spans()
        causes, effects = self.of(PARALLEL, rule.antecedent), self.of(PARALLEL, rule.consequent)
        match(causes, effects, self.work.span_ms, 0, found)
        return found

    def record(self, rule: Signature, name: NamedRule) -> Rule | None:
        """None if the rule never held."""
        matches = self.matches(rule)
        if not matches.size:
            return None
        causes, keys = self.of(rule.order, rule.antecedent).size, matches.key_count()
        lead = LeadTime(*matches.percentiles((10, 50, 90)))
        return self._recorder.rule(
            name,
            keys,
            support=matches.size,
            antecedent_support=causes,
            confidence=matches.size / causes,
            lift=round(matches.size / (self._by_chance(rule) or matches.size), 2),
            lead_time_ms=lead,
            last_seen=list(map(rfc3339, matches.last_ends(LAST_SEEN))),
            text=sentence(place_in_words(self.subject, keys), name, matches.size, causes, lead.p50),
        )

    def _by_chance(self, rule: Signature) -> float:
        since, until = self._range
        known_from = self._unthinned
        if self._is_thinned:
            types, known_from = rule.antecedent + rule.consequent, Longs()
            known_from.extend(max(since, *map(key.known_from, types)) for key in self._keys)
        causes, effects = self.of(rule.order, rule.antecedent), self.of(rule.order, rule.consequent)
        race = rule.order == SERIAL and rule.antecedent != rule.consequent
        end = until + self.resolution_ms
        return by_chance(causes, effects, known_from, end, self.work.span_ms, race)

    def _minimal(self, episode: TypeIds, split: int) -> Spans:
        lines = [self.of(SERIAL, (type_id,)) for type_id in episode]
        return minimal(lines, split, self.work.span_ms)

    @cached_property
    def _keys(self) -> list[Key]:
        return keys_of(self.subject)

    @cached_property
    def _timelines(self) -> dict[int, Spans]:
        return timelines([key.counted for key in self._keys])

    @cached_property
    def _range(self) -> tuple[int, int]:
        return joint_extent([key.history for key in self._keys])

    @cached_property
    def _is_thinned(self) -> bool:
        return any(key.thinned for key in self._keys)

    @cached_property
    def _unthinned(self) -> Longs:
        known_from = Longs()
        known_from.extend([self._range[0]] * len(self._keys))
        return known_from

    @cached_property
    def _recorder(self) -> Recorder:
        return Recorder(self.subject)
