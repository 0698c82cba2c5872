"""Judging a model and its data: scores, charts and the audit."""
