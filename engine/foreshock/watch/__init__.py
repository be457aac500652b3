"""Acts on events as they come: warns of onsets, and groups them into incidents. See `Watch`."""

from foreshock.watch.watch import Score, Watch

__all__ = ["Score", "Watch"]
