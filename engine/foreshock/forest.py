"""Many keys and their trees: the engine as the library, `mine` and the worker drive it.

Work has three steps, so that a caller can pace the dear ones: `add` only queues events, `count`
updates the trees and gives the episodes that changed, and `review` does the same for rules. The
forest has no clock: a caller who wants `announced_at`, or idle keys dropped, passes the time in.
"""

from collections.abc import Callable, Iterator, Sequence

from foreshock.announcing.episodes import episode_changes, live_episodes, retire_episodes
from foreshock.announcing.notices import Notice, Notices
from foreshock.announcing.rules import live_rules, rule_changes
from foreshock.records import AnyFinding, Rule
from foreshock.rules.explain import explain
from foreshock.rules.review import Review
from foreshock.rules.waiting import Waiting
from foreshock.settings import PARALLEL, SERIAL, Settings
from foreshock.stats import Size, Stats, largest, stats, strongest
from foreshock.subjects import stored
from foreshock.subjects.key import Key
from foreshock.subjects.pool import Pool
from foreshock.subjects.registry import Refusal, Registry
from foreshock.subjects.subject import Subject
from foreshock.values import LARGEST_COUNT


class Forest:
    def __init__(
        self, settings: Settings, report_episodes: bool = True, max_keys: int | None = None
    ) -> None:
        self.settings = settings
        self.report_episodes = report_episodes
        reported = settings.orders if report_episodes else ()
        self.unreported_orders = [order for order in (SERIAL, PARALLEL) if order not in reported]
        self.max_keys = max_keys
        self.registry = Registry(settings)
        self.waiting = Waiting()
        self.noted = Notices(settings)

    def __len__(self) -> int:
        """How many keys it has."""
        return len(self.registry.keys)

    @property
    def uncounted(self) -> int:
        """How many keys and pools wait for `count`."""
        return len(self.registry.uncounted)

    @property
    def unreviewed(self) -> int:
        """How many keys and pools wait for `review`."""
        return len(self.waiting)

    def add(
        self,
        keys: Sequence[str],
        types: Sequence[str],
        times_ms: Sequence[int],
        pools: Sequence[str | None] | None = None,
        now_ms: int = 0,
    ) -> list[Refusal]:
        """Queue events. Refusals are too_old, too_many_types, too_many_keys or no_pool."""
        max_keys = LARGEST_COUNT if self.max_keys is None else self.max_keys
        return self.registry.add(keys, types, times_ms, pools, now_ms, max_keys)

    def count(self, now_ms: int | None = None, most: int | None = None) -> list[AnyFinding]:
        """Update the trees of up to `most` keys and pools, longest waiting first."""
        changes: list[AnyFinding] = []
        queue, done = self.registry.uncounted, 0
        while queue and (most is None or done < most):
            subject = queue.popleft()
            done += 1
            if subject.uncounted:
                subject.uncounted = False
                self._count(subject)
                self._announce_episodes(subject, now_ms, changes)
                if self._may_have_rules(subject) or subject.is_empty():
                    self.waiting.put(subject)
        return changes

    def review(
        self, now_ms: int | None = None, most: int | None = None, in_turn: bool = True
    ) -> list[AnyFinding]:
        """Judge the rules of up to `most` keys and pools.

        Unless `in_turn`, those whose counts have moved most may go ahead of the rest.
        """
        changes: list[AnyFinding] = []
        for _ in range(len(self.waiting) if most is None else min(most, len(self.waiting))):
            self._review(self.waiting.next(in_turn), now_ms, changes)
        return changes

    def review_if(self, is_due: Callable[[Subject], bool]) -> list[AnyFinding]:
        """Judge the rules of some, and leave the rest waiting."""
        changes: list[AnyFinding] = []
        for subject in list(filter(is_due, self.waiting.ranks)):
            self._review(subject, None, changes)
        return changes

    def drop_idle(self, now_ms: int) -> list[AnyFinding]:
        """Drop the keys to which nothing has come for a horizon. Call it only when caught up."""
        changes: list[AnyFinding] = []
        if self.settings.horizon_ms is not None:
            limit = now_ms - self.settings.horizon_ms
            for key in [key for key in self.registry.keys.values() if key.arrived_ms <= limit]:
                key.uncounted = False
                key.expire()
                self._count(key)
                self._announce_episodes(key, now_ms, changes)
                self._review(key, now_ms, changes)
        return changes

    def findings(self, progress: Callable[[int, int], None] | None = None) -> list[AnyFinding]:
        """All that is live, or would be if asked for changes now. It announces nothing.

        `progress` is told the steps done, and the steps in all.
        """
        subjects = self._count_all(progress)
        rules, episodes = [], []
        for done, subject in enumerate(subjects, len(subjects) + 1):
            if self._may_have_rules(subject):
                review = Review(subject, self.settings)
                rules += live_rules(review)
                self.noted.check_rules(subject, review.capped)
            if self.report_episodes:
                episodes += live_episodes(subject)
            if progress:
                progress(done, 2 * len(subjects))
        return rules + episodes

    def explain(self, cause: str, effect: str) -> list[str]:
        return explain(self._count_all(None), self.settings, cause, effect)

    def notices(self) -> list[Notice]:
        """The limits reached since the last call."""
        return self.noted.take()

    def stats(self) -> Stats:
        return stats(self.registry.subjects())

    def largest(self, most: int) -> list[Size]:
        return largest(self.registry.subjects(), most)

    def strongest(self, most: int) -> list[Rule]:
        return strongest(self.registry.subjects(), most)

    def dump(self) -> Iterator[stored.Record]:
        """A record for each key and pool. The forest must not change until the last is taken."""
        return (stored.dump(self.registry, subject) for subject in self.registry.subjects())

    def load(self, record: stored.Record, recheck: bool = False) -> None:
        """Take back records in the order of `dump`. `recheck` if the settings have changed."""
        stored.load(self.registry, record, recheck)

    def recall(self, finding: AnyFinding) -> None:
        """Learn of a finding that was published after the loaded records were dumped."""
        stored.recall(self.registry, finding)

    def _count_all(self, progress: Callable[[int, int], None] | None) -> list[Subject]:
        """Count without announcing. Gives pools first, and then keys, each by name."""
        subjects = sorted(self.registry.subjects(), key=_by_name)
        for done, subject in enumerate(reversed(subjects), 1):
            if subject.uncounted or not subject.trees:
                self._count(subject)
            if progress:
                progress(done, 2 * len(subjects))
        return subjects

    def _count(self, subject: Subject) -> None:
        if isinstance(subject, Key):
            self._count_key(subject, self.registry.pool_of(subject))
        else:
            subject.update()
        if subject.limits or subject.is_past_budget():
            self.noted.check_trees(subject)

    def _count_key(self, key: Key, pool: Pool | None) -> None:
        if pool is None:
            key.update()
        else:
            pool.update_key(key)
            self.registry.enqueue(pool)
        if key.overfull:
            key.overfull = False
            self.noted.history_cut(key)

    def _announce_episodes(
        self, subject: Subject, now_ms: int | None, out: list[AnyFinding]
    ) -> None:
        for order in self.unreported_orders:
            if order in subject.episodes:
                retire_episodes(subject, order, "settings", out)
        if self.report_episodes:
            episode_changes(subject, now_ms, out)

    def _may_have_rules(self, subject: Subject) -> bool:
        """Most keys of a large fleet are too thin for any: a rule needs frequent types."""
        needed = 2 if self.settings.rules == "significant" else 1
        return bool(subject.rules) or (
            self.settings.rules != "none" and subject.trees[0].frequent >= needed
        )

    def _review(self, subject: Subject, now_ms: int | None, out: list[AnyFinding]) -> None:
        self.waiting.remove(subject)
        subject.drift = 0.0
        # A pool's keys may have been counted since the pool was.
        subject.grow()
        if self._may_have_rules(subject):
            review = Review(subject, self.settings)
            rule_changes(review, now_ms, out)
            self.noted.check_rules(subject, review.capped)
        if subject.is_empty() and not subject.uncounted:
            self.registry.remove(subject)


def _by_name(subject: Subject) -> tuple[bool, str, str]:
    return subject.key is not None, subject.pool or "", subject.key or ""
