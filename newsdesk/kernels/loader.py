"""Calling a kernel: find or compile its machine code, link it, and pass the arguments."""

import ctypes
import hashlib
import logging  # noqa: F401  (see _linking)
import os
import platform
import struct
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, ClassVar, TypeVar, cast

import numpy as np

from newsdesk.fingerprint import PACKAGE, code_hash

Function = TypeVar("Function", bound=Callable[..., Any])
ENTRY = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_char_p)  # ctypes releases the GIL
CHECKSUM_BYTES = 32
PREBUILT = PACKAGE / "kernels" / "linux-x86_64.so"  # only a packaged model has it
Calls = dict[str, tuple["Kernel", tuple[Any, ...]]]  # by symbol: a kernel, and arguments for it

# A fork waits for a compile to end, or the child would inherit locks that no thread of its own
# will release. Hooks run last to first, so this waits before logging takes a lock that Numba needs.
_linking = threading.RLock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_linking.acquire, after_in_parent=_linking.release, after_in_child=_linking.release
    )


def kernel(function: Function) -> Function:
    """Compile `function` with Numba on first use.

    Called from Python, it takes ints, floats, C-contiguous arrays and named tuples of those, and
    returns an int. It must not allocate or raise, and nothing checks its indices.
    """
    return cast(Function, Kernel(function))


class Kernel:
    calls: ClassVar[Calls | None] = None  # where to note them, if anywhere

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function
        self.linked: dict[tuple[object, ...], tuple[Callable[[bytes], int], object]] = {}

    def __call__(self, *arguments: Any) -> int:
        frame: list[int] = []
        kinds: list[object] = []
        _flatten(arguments, frame, kinds)
        signature = tuple(kinds)
        if signature not in self.linked:
            with _linking:
                if signature not in self.linked:
                    self.linked[signature] = self._link(self._symbol(signature), arguments)
        if self.calls is not None:
            self.calls[self._symbol(signature)] = self, arguments
        entry, _ = self.linked[signature]
        return entry(struct.pack(f"{len(frame)}q", *frame))

    @property
    def _numba_type_(self) -> Any:
        """How Numba sees this kernel when another one calls it."""
        from newsdesk.kernels.compiler import jitted

        return jitted(self.function)._numba_type_

    def cached(self, name: str, build: Callable[[], bytes]) -> bytes:
        """What `build` makes of this kernel, kept until its source changes."""
        version = _version(self.function.__code__.co_filename)
        for folder in _cache_folders():
            with suppress(OSError):
                stored = (folder / name).read_bytes()
                code = stored[CHECKSUM_BYTES:]
                if stored[:CHECKSUM_BYTES] == hashlib.sha256(version + code).digest():
                    return code

        code = build()
        for folder in _cache_folders():
            # The checksum exposes a torn write. With nowhere to write, each process compiles.
            with suppress(OSError):
                folder.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(hashlib.sha256(version + code).digest() + code)
                break
        return code

    def _symbol(self, signature: tuple[object, ...]) -> str:
        name = f"{self.function.__module__}.{self.function.__name__}".replace(".", "_")
        return f"{name}_{_digest(repr(signature))}"

    def _link(
        self, symbol: str, arguments: tuple[Any, ...]
    ) -> tuple[Callable[[bytes], int], object]:
        """The entry point, and the library that must stay alive for as long as it is used."""
        if library := _prebuilt():
            with suppress(AttributeError):
                return ENTRY((f"{symbol}_{library.level()}", library)), library

        from newsdesk.kernels.linking import link, processor

        def build() -> bytes:
            from newsdesk.kernels.compiler import entry_assembly, host_object

            return host_object(entry_assembly(self.function, arguments))

        address, owner = link(self.cached(f"{symbol}-{_digest(processor())}", build))
        return ENTRY(address), owner


def runs_prebuilt() -> bool:
    return (sys.platform, platform.machine()) == ("linux", "x86_64")


def _flatten(values: tuple[Any, ...], frame: list[int], kinds: list[object]) -> None:
    """Append `values` to `frame` as 64-bit words, and their types to `kinds`."""
    for value in values:
        if isinstance(value, np.ndarray):
            if not value.flags.c_contiguous:
                raise TypeError("a kernel takes only C-contiguous arrays")
            frame.append(id(value))
            kinds += value.dtype, value.ndim
        elif isinstance(value, tuple):
            kinds.append(type(value))
            _flatten(value, frame, kinds)
        elif isinstance(value, float):
            frame += struct.unpack("q", struct.pack("d", value))
            kinds.append(float)
        else:
            frame.append(value)
            kinds.append(int)


@cache
def _prebuilt() -> ctypes.CDLL | None:
    return ctypes.CDLL(str(PREBUILT)) if PREBUILT.exists() and runs_prebuilt() else None


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


@cache
def _version(file: str) -> bytes:
    import llvmlite

    return f"{llvmlite.__version__} {code_hash(Path(file))}".encode()


def _cache_folders() -> Iterator[Path]:
    yield PACKAGE / "__pycache__" / "kernels"
    # Never NEWSDESK_CACHE: people share that folder, and this is code that will be run.
    from platformdirs import user_cache_path

    yield user_cache_path("newsdesk") / "kernels"
