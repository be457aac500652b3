"""Keys and pools as snapshots hold them: their histories and what they announced, never a tree."""
