"""Choose one variant's threshold, score it, and draw its charts."""

from newsdesk.project.evaluate import evaluate
from newsdesk.project.stage import item, stage
from newsdesk.settings.decision import EvaluatePlan

with stage(EvaluatePlan) as plan:
    print(evaluate(item(), plan))
