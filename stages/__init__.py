"""One script for each stage of dvc.yaml."""

import gc
import os

# A stage is short and mostly imports, which the default threshold interrupts hundreds of times.
gc.set_threshold(200_000)
# Otherwise NumPy's idle threads spin on the other cores for a tenth of a second.
os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "10")
