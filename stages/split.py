"""Read, filter and split the corpus."""

from newsdesk.corpus.collect import collected
from newsdesk.corpus.parts import save_split
from newsdesk.corpus.split import divide
from newsdesk.project.stage import stage
from newsdesk.settings.paths import CORPUS, SPLIT
from newsdesk.settings.splitting import SplitPlan

with stage(SplitPlan) as plan:
    division = divide(collected(CORPUS), plan.corpus, plan.split)
    save_split(SPLIT, division.tables, division.truth)
    print(*division.notes, sep="\n")
