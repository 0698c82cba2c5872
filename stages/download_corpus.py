"""Download the corpus, or copy the user's own."""

from newsdesk.corpus.sources import collect_corpus
from newsdesk.workflows.project import CORPUS
from newsdesk.workflows.stage import stage

with stage(str) as source:
    collect_corpus(source, CORPUS)
