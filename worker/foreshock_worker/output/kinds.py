"""Moved to foreshock_worker.kinds."""

from foreshock_worker.kinds import keys_of, types_of

__all__ = ["keys_of", "types_of"]
