"""Fit one feature set on the training rows, and apply it to all three parts."""

from newsdesk.project.featurize import featurize
from newsdesk.project.stage import item, stage
from newsdesk.settings.features import FeaturePlan
from newsdesk.settings.paths import FEATURES

with stage(FeaturePlan) as plan:
    print(featurize(plan, FEATURES / item()))
