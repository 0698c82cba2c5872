"""The mixed head: linear experts that are trained apart, weighed on held-out rows, and added."""
