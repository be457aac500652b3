"""The events that have come to a key since its history was last edited, in any order."""

from foreshock.history.events import pack, time_of
from foreshock.vectors import Longs

# Up to this many moves an event, sorting in place beats making a list to sort.
NEARBY = 16


class Arrivals:
    def __init__(self) -> None:
        self.events = Longs()
        # How many of the first events are in order of time, and so can be searched.
        self.in_order = 0
        # The others, as far as `holds` has needed them.
        self.late: set[int] | None = None
        self.indexed = 0

    def add(self, time: int, type_id: int) -> None:
        size = self.events.size
        if self.in_order == size and (size == 0 or time_of(self.events.at[size - 1]) <= time):
            self.in_order += 1
        self.events.append(pack(time, type_id))

    def holds(self, time: int, type_id: int) -> bool:
        events, wanted = self.events.at, pack(time, type_id)
        i = self.events.search(pack(time, 0), 0, self.in_order)
        while i < self.in_order and time_of(events[i]) == time:
            if events[i] == wanted:
                return True
            i += 1
        if self.in_order == self.events.size:
            return False
        if self.late is None:
            self.late = set()
        for i in range(max(self.indexed, self.in_order), self.events.size):
            self.late.add(events[i])
        self.indexed = self.events.size
        return wanted in self.late

    def sort(self) -> None:
        """By time and then type. Nothing may be added afterwards."""
        if not self._sort_nearby():
            ordered = sorted(self.events.tolist())
            self.events.resize(0)
            self.events.extend(ordered)

    def _sort_nearby(self) -> bool:
        """Mostly only the types of one time are out of order. False if it would take long."""
        events, allowed = self.events.at, NEARBY * self.events.size
        for i in range(1, self.events.size):
            event, place = events[i], i
            while place > 0 and events[place - 1] > event:
                events[place] = events[place - 1]
                place -= 1
            events[place] = event
            allowed -= i - place
            if allowed < 0:
                return False
        return True
