"""Fit one feature set on the training rows, and apply it to all three parts."""

from newsdesk.settings.plans import FeaturePlan
from newsdesk.workflows.featurize import featurize
from newsdesk.workflows.project import FEATURES
from newsdesk.workflows.stage import item, stage

with stage(FeaturePlan) as plan:
    print(featurize(plan, FEATURES / item()))
