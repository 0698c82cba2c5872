"""Every chart, drawn with matplotlib: as PNGs for a report, and as panels for the review's page."""
