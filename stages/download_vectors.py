"""Download the word vectors into the machine's cache. The project keeps only a receipt."""

from newsdesk.features.vectors.sources import download_vectors
from newsdesk.files import write_json
from newsdesk.workflows.project import VECTORS_RECEIPT
from newsdesk.workflows.stage import stage

with stage(str) as source:
    write_json(VECTORS_RECEIPT, download_vectors(source))
