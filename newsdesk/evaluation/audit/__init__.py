"""What is wrong with the data: leaks, conflicts, likely wrong labels, and too few rows."""
