"""BLAS gives other bytes on another number of threads, and its limit is the whole process's."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from threadpoolctl import threadpool_limits

_one_at_a_time = threading.Lock()


@contextmanager
def one_blas_thread() -> Iterator[None]:
    with _one_at_a_time, threadpool_limits(1, "blas"):
        yield
