"""Download the word vectors into the machine's cache. The project keeps only a receipt."""

from newsdesk.files import write_json
from newsdesk.project.stage import stage
from newsdesk.project.vectors import download_vectors
from newsdesk.settings.paths import VECTORS_RECEIPT

with stage(str) as source:
    write_json(VECTORS_RECEIPT, download_vectors(source))
