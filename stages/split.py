"""Read, filter and split the corpus."""

from functools import partial

from newsdesk import files
from newsdesk.corpus.batches import read_batches
from newsdesk.corpus.collect import collected
from newsdesk.corpus.ledger import recall
from newsdesk.corpus.parts import save_split
from newsdesk.corpus.split import split_corpus
from newsdesk.project.stage import stage
from newsdesk.project.unlabelled import watch_unlabelled
from newsdesk.settings.paths import BATCHES, CORPUS, LEDGER, SPLIT
from newsdesk.settings.splitting import SplitPlan

with stage(SplitPlan) as plan:
    watch_unlabelled(plan.corpus.unlabelled)
    ledger, batches = partial(recall, LEDGER), read_batches(BATCHES)
    split = split_corpus(collected(CORPUS), plan.corpus, plan.split, ledger, batches)
    save_split(SPLIT, split.tables, split.targets, split.pool)
    files.write_bytes(LEDGER, split.ledger.to_bytes())
    print(*split.notes, sep="\n")
