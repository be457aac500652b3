"""What the trees of a forest share: the settings as C numbers, and scratch memory for a walk."""

from foreshock.episodes.trees.nodes import Met
from foreshock.episodes.trees.window import ScanWindow
from foreshock.settings import LONGEST_EPISODE, Settings
from foreshock.values import LARGEST_COUNT
from foreshock.vectors import Ints, Longs

# A storm gives every key far more episodes than events, and each may still be within its budget.
# So all trees together may have only this many budgets of episodes beyond one for each event.
SPARE_BUDGETS = 10


class Workspace:
    def __init__(self, settings: Settings) -> None:
        self.span_ms = settings.reach_ms
        self.min_support = settings.min_support
        self.longest = settings.longest
        self.budget = settings.max_episodes or LARGEST_COUNT
        # What is left of the episodes that trees may have beyond their events.
        self.spare = SPARE_BUDGETS * self.budget
        self.type_count = 0
        self.window = ScanWindow()
        # By type: the stamp of the last look back that met it.
        self.seen = Longs()
        self.stamp = 0
        # By type: whether it is closed, open or opening in the serial tree being walked.
        self.fronts = Ints()
        self.met = Met(0)
        # The types of the node in hand, and the event that each would give to an occurrence.
        self.path, self.taken = Ints(LONGEST_EPISODE), Ints(LONGEST_EPISODE)

    def fit(self, type_count: int) -> None:
        """Make room for type ids below `type_count`."""
        if type_count > self.type_count:
            self.type_count = type_count
            self.seen.resize(type_count)
            self.fronts.resize(type_count)
            for column in (self.met.events, self.met.types, self.met.children):
                column.resize(type_count * self.longest + 1)
            self.window.fit(type_count)
