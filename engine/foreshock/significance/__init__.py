"""Decides which rules are significant. docs/significance.md has the method on one page."""
