"""Numba kernels whose machine code later processes load without importing Numba.

Importing Numba and reading its cache takes longer than most of newsdesk's stages do.
"""

from importlib import import_module
from types import ModuleType
from typing import Any

from newsdesk.kernels.loader import kernel

__all__ = ["kernel", "simd"]

# Kernels say `simd.load(...)`. The real module needs Numba, so it loads when one is compiled.
simd: Any = ModuleType("simd")
simd.__getattr__ = lambda name: getattr(import_module("newsdesk.kernels.lanes"), name)
