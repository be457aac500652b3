"""What warnings and incidents share: each key's onsets, and how two types' onsets lie in time."""
