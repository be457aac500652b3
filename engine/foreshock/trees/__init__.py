"""Episode trees: counts that follow a history as it changes."""
