"""One script for each stage of dvc.yaml."""

import gc

# A stage is short and mostly imports, which the default threshold interrupts hundreds of times.
gc.set_threshold(200_000)
