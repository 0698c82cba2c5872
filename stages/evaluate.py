"""Score one variant, and draw its charts."""

from newsdesk.project.evaluate import evaluate
from newsdesk.project.stage import item, stage

with stage(str) as features:
    print(evaluate(item(), features))
