"""Sheets of rows for a person to label, and the way back for the answers."""
