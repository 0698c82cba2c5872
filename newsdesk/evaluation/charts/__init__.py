"""PNG charts fit for a report."""
