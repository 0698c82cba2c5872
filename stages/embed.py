"""Run the frozen sentence encoder over every row."""

from newsdesk.settings.plans import EmbedPlan
from newsdesk.workflows.featurize import embed
from newsdesk.workflows.stage import stage

with stage(EmbedPlan) as plan:
    embed(plan)
