"""Run the frozen sentence encoder over every row."""

from newsdesk.project.embed import embed
from newsdesk.project.stage import stage
from newsdesk.settings.sources import EmbedPlan

with stage(EmbedPlan) as plan:
    print(embed(plan))
