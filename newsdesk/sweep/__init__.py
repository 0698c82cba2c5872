"""Searching a variant's training settings on the cached features. `run.sweep` is the way in."""
