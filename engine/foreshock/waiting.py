"""The keys and pools whose rules may have changed, and the order in which to review them.

A review costs as much as its history is long, and a busy fleet can ask for more reviews than there
is time for. So half of the effort goes to those who have waited longest, which starves none, and
half to those whose counts have moved most for their size, which is where new rules are.
"""

from collections import OrderedDict
from heapq import heapify, heappop, heappush
from itertools import count

from foreshock.history.subject import Subject

# What a review costs apart from the history, in events.
OVERHEAD = 100


class Waiting:
    def __init__(self) -> None:
        # Oldest first, each with its best rank in the heap. Other entries there are stale.
        self.ranks: OrderedDict[Subject, float] = OrderedDict()
        self.heap: list[tuple[float, int, Subject]] = []
        self.ties = count()
        self.owed_to_oldest = 0

    def __len__(self) -> int:
        return len(self.ranks)

    def put(self, subject: Subject) -> None:
        subject.unreviewed = True
        rank = (subject.size() + OVERHEAD) / (subject.drift + 1e-9)
        known = self.ranks.get(subject)
        if known is None or 2 * rank < known:
            self.ranks[subject] = rank
            heappush(self.heap, (rank, next(self.ties), subject))

    def remove(self, subject: Subject) -> None:
        subject.unreviewed = False
        self.ranks.pop(subject, None)
        if len(self.heap) > 4 * len(self.ranks):
            self.heap = [entry for entry in self.heap if self.ranks.get(entry[2]) == entry[0]]
            heapify(self.heap)

    def next(self, in_turn: bool) -> Subject:
        """Who to review now: with `in_turn`, always the one who has waited longest."""
        if in_turn or self.owed_to_oldest > 0:
            subject = next(iter(self.ranks))
            self.owed_to_oldest = max(0, self.owed_to_oldest) - subject.size() - OVERHEAD
            return subject
        while True:
            rank, _, subject = heappop(self.heap)
            if self.ranks.get(subject) == rank:
                self.owed_to_oldest += subject.size() + OVERHEAD
                return subject
