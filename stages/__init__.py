"""One script for each stage of dvc.yaml."""

import gc
import os
import signal

# A stage is short and mostly imports, which the default threshold interrupts hundreds of times.
gc.set_threshold(200_000)
# Otherwise NumPy's idle threads spin on the other cores for a tenth of a second.
os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "10")
# Until the stage proper starts, Ctrl-C ends the process with no traceback through its imports.
signal.signal(signal.SIGINT, signal.SIG_DFL)
