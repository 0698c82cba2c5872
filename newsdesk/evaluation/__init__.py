"""Judging a model and its data: scores, charts, comparison and audit."""
