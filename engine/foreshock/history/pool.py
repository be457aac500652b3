"""Keys that also count together."""

from foreshock.history.alphabet import SharedAlphabet
from foreshock.history.events import History
from foreshock.history.key import Key
from foreshock.history.subject import Subject


class Pool(Subject):
    def __init__(self, name: str) -> None:
        Subject.__init__(self, None, name, SharedAlphabet())
        self.keys: dict[str, Key] = {}
        # In its keys' histories, without their arrivals.
        self.events = 0
        self.range_is_stale = True

    def leave(self, key: Key) -> None:
        """A key's history is about to lose events, which may be the pool's first or last."""
        if key.history.size == self.events:
            # If they are all that it has, this is the range that its last findings will carry.
            self.range()
        self.range_is_stale |= key.since == self.since or key.until == self.until

    def cover(self, key: Key) -> None:
        """A key's history has gained events."""
        self.since, self.until = min(self.since, key.since), max(self.until, key.until)

    def is_empty(self) -> bool:
        return not self.keys

    def histories(self) -> list[History]:
        return [key.counted for key in self.keys.values() if key.counted.size]

    def size(self) -> int:
        return self.events

    def range(self) -> tuple[int, int]:
        if self.range_is_stale and self.events:
            keys = [key for key in self.keys.values() if key.history.size]
            self.since, self.until = min([k.since for k in keys]), max([k.until for k in keys])
            self.range_is_stale = False
        return self.since, self.until


def keys_of(subject: Subject) -> list[Key]:
    """The keys with events that a subject is counted on: a pool's, or the key itself."""
    keys = subject.keys.values() if isinstance(subject, Pool) else [subject]
    return [key for key in keys if isinstance(key, Key) and key.history.size]
