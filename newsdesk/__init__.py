"""From a table of labelled text to a classifier, as a reproducible DVC pipeline."""

__version__ = "0.1.0"
