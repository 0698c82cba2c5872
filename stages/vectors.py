"""Stream the word vectors into a memory-mapped store."""

from newsdesk.project.stage import stage
from newsdesk.project.vectors import store_vectors
from newsdesk.settings.paths import VECTORS

with stage(str) as source:
    if store := store_vectors(source, VECTORS):
        print("{:,} vectors of {} numbers.".format(*store.values.shape))
