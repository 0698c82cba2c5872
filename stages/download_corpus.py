"""Download the corpus, or copy the user's own."""

from newsdesk.corpus.collect import collect_corpus
from newsdesk.project.own_table import bring_table
from newsdesk.project.stage import stage
from newsdesk.settings.paths import CORPUS

with stage(str) as source:
    bring_table(source)
    collect_corpus(source, CORPUS)
