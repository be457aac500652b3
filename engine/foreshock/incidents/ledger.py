"""The open incidents, and for each type on each key, its places in them."""

from foreshock.incidents.flood import Flood, Member
from foreshock.onsets.agenda import Agenda
from foreshock.onsets.runs import NEVER, Runs
from foreshock.onsets.timeline import Timeline
from foreshock.records import Incident


class Seat:
    """A member's place in its incident. A type's seats on one key form a chain, newest first."""

    def __init__(self, flood: Flood, place: int, member: Member) -> None:
        self.flood = flood
        self.place = place
        self.member = member
        self.older: Seat | None = None


class Ledger:
    def __init__(self, agenda: Agenda, greatest_age_ms: int) -> None:
        self.agenda = agenda
        self.greatest_age_ms = greatest_age_ms
        self.seats: dict[Runs, Seat] = {}
        self.open = 0
        # When the events in hand arrived, if that is known.
        self.now = -NEVER
        self.changed: list[Flood] = []

    def find(self, runs: Runs, earliest: int, latest: int, time: int) -> Seat | None:
        """The newest alarm between two times whose incident can take an event of `time`."""
        seat = self.seats.get(runs)
        while seat is not None and seat.member.time >= earliest:
            if seat.member.time <= latest and seat.flood.ends_ms >= time:
                return seat
            seat = seat.older
        return None

    def repeat(self, seat: Seat, time: int, ends_ms: int) -> None:
        seat.member.count += 1
        self._prolong(seat.flood, ends_ms, seat.flood.count(time, 1))

    def admit(
        self, timeline: Timeline, runs: Runs, time: int, cause: Seat | None, ends_ms: int
    ) -> bool:
        """Put an alarm in its cause's incident, or else open one. True if it opens one."""
        flood = full = None if cause is None else cause.flood
        after = -1 if cause is None else cause.place
        while flood is not None and (flood.is_full() or not flood.is_open):
            full, flood, after = flood, flood.overflow, -1
        is_root = flood is None
        if flood is None:
            flood = Flood(timeline.pool, time)
            if full is not None:
                full.overflow = flood
        continued = runs.start(runs.after(time) - 1) != time
        self._prolong(
            flood, ends_ms, self.seat(flood, Member(timeline.key, runs, time, after, continued))
        )
        if is_root:
            self.enter(timeline, flood)
        return is_root

    def enter(self, timeline: Timeline, flood: Flood) -> None:
        self.open += 1
        self.agenda.add(timeline, flood)

    def seat(self, flood: Flood, member: Member) -> bool:
        """Says whether that is news."""
        seat, newer = Seat(flood, len(flood.members), member), None
        seat.older = self.seats.get(member.runs)
        while seat.older is not None and seat.older.member.time > member.time:
            newer, seat.older = seat.older, seat.older.older
        self._link(member.runs, newer, seat)
        return flood.add(member)

    def close(self, flood: Flood) -> None:
        for member in flood.members:
            seat, newer = self.seats[member.runs], None
            while seat.member is not member and seat.older is not None:
                seat, newer = seat.older, seat
            self._link(member.runs, newer, seat.older)
        flood.is_open = False
        self.open -= 1
        self._note(flood)

    def floods(self) -> list[Flood]:
        """The open ones."""
        found = []
        for newest in self.seats.values():
            seat: Seat | None = newest
            while seat is not None:
                if seat.place == 0:
                    found.append(seat.flood)
                seat = seat.older
        return found

    def take(self) -> list[Incident]:
        records = []
        for flood in self.changed:
            flood.is_changed = False
            records.append(flood.record())
        self.changed = []
        return records

    def _link(self, runs: Runs, newer: Seat | None, seat: Seat | None) -> None:
        if newer is not None:
            newer.older = seat
        elif seat is not None:
            self.seats[runs] = seat
        else:
            del self.seats[runs]

    def _prolong(self, flood: Flood, ends_ms: int, is_news: bool) -> None:
        """One from a backfill, whose time has passed already, is published only when it closes."""
        was_past = flood.ends_ms < self.now
        flood.ends_ms = max(flood.ends_ms, min(ends_ms, flood.first_ms + self.greatest_age_ms))
        if (is_news or was_past) and flood.ends_ms >= self.now:
            self._note(flood)

    def _note(self, flood: Flood) -> None:
        if not flood.is_changed:
            flood.is_changed = True
            self.changed.append(flood)
