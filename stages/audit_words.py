"""Record how much of the corpus the word vectors know, and the words that they lack."""

from newsdesk.project.coverage import write_coverage
from newsdesk.project.stage import stage

with stage(tuple[str, ...]) as feature_sets:
    write_coverage(feature_sets)
