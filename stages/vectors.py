"""Stream the word vectors into a memory-mapped store."""

from newsdesk.features.vectors.sources import store_vectors
from newsdesk.workflows.project import VECTORS
from newsdesk.workflows.stage import stage

with stage(str) as source:
    if store := store_vectors(source, VECTORS):
        print("{:,} vectors of {} numbers.".format(*store.values.shape))
