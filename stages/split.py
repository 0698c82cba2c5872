"""Read, filter and split the corpus."""

from newsdesk.corpus.divide import divide
from newsdesk.corpus.parts import save_split
from newsdesk.corpus.sources import collected
from newsdesk.settings.plans import SplitPlan
from newsdesk.workflows.project import CORPUS, SPLIT
from newsdesk.workflows.stage import stage

with stage(SplitPlan) as plan:
    division = divide(collected(CORPUS), plan.corpus, plan.split)
    save_split(SPLIT, division.tables, division.truth)
    print(*division.notes, sep="\n")
