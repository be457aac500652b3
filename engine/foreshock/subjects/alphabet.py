"""Numbers the types of one key, or of one pool and all its keys."""

from foreshock.settings import PARALLEL
from foreshock.sharing import shared
from foreshock.signature import Episode, Names

MAX_TYPES = 10_000


class Alphabet:
    def __init__(self) -> None:
        self.ids: dict[str, int] = {}
        self.names: list[str] = []
        self.free: list[int] = []
        # Whether events have gone since the last sweep, and how many types call for the next.
        self.stale = False
        self.sweep_at = 64

    def add(self, name: str) -> int:
        """Number a new type. Gives -1 if there are too many."""
        name = shared(name)
        if self.free:
            kind = self.free.pop()
            self.names[kind] = name
        elif len(self.names) < MAX_TYPES:
            kind = len(self.names)
            self.names.append(name)
        else:
            return -1
        self.ids[name] = kind
        return kind

    def restore(self, names: list[str]) -> None:
        """Take back a stored copy of `names`, in which free numbers have empty names."""
        self.names = [shared(name) for name in names]
        self.ids = {name: kind for kind, name in enumerate(self.names) if name}
        self.free = [kind for kind, name in enumerate(self.names) if not name]

    def needs_sweep(self) -> bool:
        return self.stale and len(self.ids) >= self.sweep_at

    def sweep(self, used: set[int]) -> None:
        """Free the numbers of forgotten types, so that one-off names do not pile up."""
        self.ids = {self.names[kind]: kind for kind in used}
        self.free = [kind for kind in range(len(self.names)) if kind not in used]
        for kind in self.free:
            self.names[kind] = ""
        self.stale = False
        self.sweep_at = min(MAX_TYPES, max(64, 2 * len(used)))

    def spell(self, order: str, episode: Episode) -> Names:
        names = [self.names[kind] for kind in episode]
        if order == PARALLEL:
            names.sort()
        return tuple(names)

    def read(self, order: str, names: Names) -> Episode | None:
        """The reverse of `spell`, or None if a type is unknown."""
        kinds = [self.ids.get(name, -1) for name in names]
        if order == PARALLEL:
            kinds.sort()
        return None if -1 in kinds else tuple(kinds)
