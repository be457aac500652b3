"""Chooses what a history past `max-history` loses, so that chatter never costs a rare alarm."""

from collections import Counter

from foreshock.history.events import History


def oldest_of_most_numerous(history: History, room: int) -> History:
    """The events that must go for the rest to fit, if every type may keep equally many."""
    counts = Counter(history.types.tolist())
    most = _most_for_each(sorted(counts.values()), room)
    surplus = {type_id: count - most for type_id, count in counts.items() if count > most}
    gone = History()
    for i in range(history.size):
        type_id = history.types.at[i]
        if surplus.get(type_id):
            surplus[type_id] -= 1
            gone.append(history.times.at[i], type_id)
    return gone


def _most_for_each(counts: list[int], room: int) -> int:
    """The highest level at which rising counts can be cut to fit. Every type keeps an event."""
    for place, count in enumerate(counts):
        share = room // (len(counts) - place)
        if count > share:
            return max(1, share)
        room -= count
    return max(counts)
