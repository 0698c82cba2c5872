"""Read, filter and split the corpus."""

from functools import partial

from newsdesk import files
from newsdesk.corpus.collect import collected
from newsdesk.corpus.ledger import recall
from newsdesk.corpus.parts import save_split
from newsdesk.corpus.split import split_corpus
from newsdesk.project.stage import stage
from newsdesk.settings.paths import CORPUS, LEDGER, SPLIT
from newsdesk.settings.splitting import SplitPlan

with stage(SplitPlan) as plan:
    split = split_corpus(collected(CORPUS), plan.corpus, plan.split, partial(recall, LEDGER))
    save_split(SPLIT, split.tables, split.targets)
    files.write_bytes(LEDGER, split.ledger.to_bytes())
    print(*split.notes, sep="\n")
