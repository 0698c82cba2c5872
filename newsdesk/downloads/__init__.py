"""Fetching what a source names, once for each machine."""
