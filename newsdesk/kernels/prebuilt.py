"""Kernels as a shared library, so that a packaged model needs neither Numba nor llvmlite.

The library has each kernel twice: for any x86-64 processor, and for those with AVX2 and FMA,
which round as the processors that train do.
"""

import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from newsdesk.errors import NewsdeskError
from newsdesk.kernels import loader
from newsdesk.kernels.loader import Calls, Kernel

LEVELS = ("", "+avx2,+fma")
_CHOOSER = """
int level(void) { return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"); }
"""


def can_prebuild() -> bool:
    return loader.runs_prebuilt() and bool(shutil.which("cc"))


@contextmanager
def recording() -> Iterator[Calls]:
    """The kernels that run meanwhile."""
    calls: Calls = {}
    Kernel.calls = calls
    try:
        yield calls
    finally:
        Kernel.calls = None


def shared_library(calls: Calls) -> bytes:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "level.c").write_text(_CHOOSER)
        for symbol, (kernel, arguments) in calls.items():
            for level in range(len(LEVELS)):
                code = _portable_code(kernel, symbol, arguments, level)
                (folder / f"{symbol}_{level}.o").write_bytes(code)
        parts = sorted(path.name for path in folder.iterdir())
        command = ["cc", "-shared", "-fPIC", "-s", "-o", "library", *parts, "-lm"]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
        if done.returncode:
            raise NewsdeskError(f"cc cannot link the package's kernels: {done.stderr.strip()}")
        return (folder / "library").read_bytes()


def _portable_code(kernel: Kernel, symbol: str, arguments: tuple[Any, ...], level: int) -> bytes:
    def build() -> bytes:
        from newsdesk.kernels.compiler import portable_object

        return portable_object(assembly().decode(), f"{symbol}_{level}", LEVELS[level])

    def assembly() -> bytes:
        from newsdesk.kernels.compiler import entry_assembly

        return kernel.cached(
            f"{symbol}.ll", lambda: entry_assembly(kernel.function, arguments).encode()
        )

    return kernel.cached(f"{symbol}_{level}.o", build)
