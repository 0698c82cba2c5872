"""Typed parameters, checked once."""
