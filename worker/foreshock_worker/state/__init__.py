"""A partition's state: what it is, how it is committed, and how it is restored."""
