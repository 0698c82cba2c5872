"""Score one variant, and draw its charts."""

from newsdesk.workflows.evaluate import evaluate
from newsdesk.workflows.stage import item, stage

with stage(str) as features:
    print(evaluate(item(), features))
