"""An open incident, as the correlator holds it, and its record."""

from foreshock.onsets.agenda import Pending
from foreshock.onsets.runs import Runs
from foreshock.records import INCIDENTS_VERSION, Alarm, Event, Incident, id_of
from foreshock.sentences import duration_in_words
from foreshock.timestamps import rfc3339

# These keep a record well within Kafka's limit on a message.
MOST_ALARMS, MOST_LETTERS = 1000, 100_000
# Up to this many alarms, each is published. Past that, one more part in so many is.
EACH_PUBLISHED = 32


class Member:
    """An onset with its repeats."""

    def __init__(self, key: str, runs: Runs, time: int, after: int, continued: bool) -> None:
        self.key = key
        self.runs = runs
        self.time = time
        self.count = 1
        # The place of the member that it was put down to, or -1.
        self.after = after
        # Whether it is no onset, but goes on from an incident that has closed.
        self.continued = continued


class Flood(Pending):
    def __init__(self, pool: str | None, time: int) -> None:
        Pending.__init__(self, time)
        self.pool = pool
        self.members: list[Member] = []
        self.events = self.letters = 0
        self.first_ms = self.last_ms = time
        # Where the alarms go that it has no room for.
        self.overflow: Flood | None = None
        self.is_changed = False

    def is_full(self) -> bool:
        return len(self.members) >= MOST_ALARMS or self.letters >= MOST_LETTERS

    def add(self, member: Member) -> bool:
        """Says whether that is news. Each record lists all alarms, so a large one has fewer."""
        self.members.append(member)
        self.letters += len(member.key) + len(member.runs.name)
        size = len(self.members)
        return self.count(member.time, member.count) or size % (1 + size // EACH_PUBLISHED) == 0

    def count(self, time: int, events: int) -> bool:
        """Says whether that is news: only when the events have doubled."""
        self.events += events
        self.last_ms = max(self.last_ms, time)
        return self.events & (self.events - 1) == 0

    def id(self) -> str:
        root = self.members[0]
        return id_of("incident", self.pool, root.key, root.runs.name, root.time)

    def record(self) -> Incident:
        alarms = []
        for member in self.members:
            after = None if member.after < 0 else member.after
            time = rfc3339(member.time)
            alarms.append(
                Alarm(member.key, member.runs.name, time, member.count, after, member.continued)
            )
        root = alarms[0]
        return Incident(
            version=INCIDENTS_VERSION,
            id=self.id(),
            state="open" if self.is_open else "closed",
            pool=self.pool,
            events=self.events,
            root=Event(root.key, root.type, root.time),
            alarms=alarms,
            last_at=root.time if self.last_ms == self.first_ms else rfc3339(self.last_ms),
            text=self._sentence(alarms),
        )

    def _sentence(self, alarms: list[Alarm]) -> str:
        root = alarms[0]
        text = f"{root.type} on {root.key}"
        if len(alarms) > 1:
            second = alarms[1]
            text += f", {'with' if second.time == root.time else 'then'} {second.type}"
            text += f" on {second.key}" * (second.key != root.key)
            text += f" and {len(alarms) - 2:,} more" * (len(alarms) > 2)
        if self.events == 1:
            return f"{text}: 1 alarm."
        length_ms = self.last_ms - self.first_ms
        length = f"in {duration_in_words(length_ms)}" if length_ms else "at once"
        return f"{text}: {self.events:,} alarms {length}."
