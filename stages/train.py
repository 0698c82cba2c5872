"""Train one variant."""

from newsdesk.settings.schema import Variant
from newsdesk.workflows.stage import item, stage
from newsdesk.workflows.train import train_variant

with stage(Variant) as variant:
    print(train_variant(item(), variant))
