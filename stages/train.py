"""Train one variant."""

from newsdesk.project.stage import item, stage
from newsdesk.project.train import train_variant
from newsdesk.settings.training import Variant

with stage(Variant) as variant:
    print(train_variant(item(), variant))
